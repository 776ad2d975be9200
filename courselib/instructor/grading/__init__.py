"""Running submissions through nbgrader, and telling each student how they did."""
