"""From a detector and one analysis to the observations that prove a hit."""
