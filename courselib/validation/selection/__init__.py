"""Which clusters, how many, and by which method?"""
