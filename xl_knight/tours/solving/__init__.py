"""Finding a tour, or the reason that there is none.

`solve` first asks `reasons` for a quick proof that there is no tour. Then it tries the table of `methods`, or searches
by a rule. When the answer is no, `advice` looks for the nearest request that has a tour.
"""
