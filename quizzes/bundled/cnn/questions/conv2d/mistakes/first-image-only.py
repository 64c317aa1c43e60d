"""Only the first image of the batch is convolved, and the other outputs stay zero. Look for a
`return` inside the loop over images.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    out = solution.conv2d(x, w, b, stride, padding)
    out[1:] = 0
    return out
