"""Your output lacks its last row and column. A kernel of height `kh` can start at rows 0 to
`H - kh`, both included, which makes `H - kh + 1` rows; likewise for columns.
"""

import solution


def cross_correlate(image, kernel):
    return solution.cross_correlate(image, kernel)[:-1, :-1]
