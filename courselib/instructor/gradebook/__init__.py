"""grades.csv and marks.csv, kept in step with nbgrader's gradebook."""
