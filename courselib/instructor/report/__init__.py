"""A page on how the class did in one assignment, to read before the next lecture."""
