"""The cluster board: its widget, its state, its view, and the contest with the textbook."""
