"""From analyses and labels to an event's detector, and from a query or a detector to scores."""
