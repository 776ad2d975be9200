"""Are there clusters at all, how many, which can be trusted, and what are they?"""
