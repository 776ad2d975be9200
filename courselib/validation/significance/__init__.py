"""Is it more than chance? The published tests, each against its own null hypothesis."""
