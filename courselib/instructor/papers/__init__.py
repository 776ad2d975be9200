"""Exams, quizzes and answer keys."""
