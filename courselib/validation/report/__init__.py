"""What do we tell the user? Start at assess.py."""
