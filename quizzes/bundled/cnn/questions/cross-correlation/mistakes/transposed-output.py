"""Your values are right, but rows and columns have changed places. The patch whose corner is at
`image[i, j]` gives `out[i, j]`.
"""

import solution


def cross_correlate(image, kernel):
    return solution.cross_correlate(image, kernel).T
