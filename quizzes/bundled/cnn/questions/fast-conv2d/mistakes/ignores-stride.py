"""Your window moves by one cell whatever the stride. Of all the windows, keep those at
`[::stride, ::stride]` on the two axes of positions.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, 1, padding)
