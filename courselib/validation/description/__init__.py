"""What are the clusters, and which rows sit badly in theirs?"""
