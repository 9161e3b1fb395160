"""What each page accepts."""
