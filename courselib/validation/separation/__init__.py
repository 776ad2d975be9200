"""Does a path lead round? Valleys in the nearest-neighbour graph. Start at neighbours.py."""
