"""Only the first image of the batch is pooled, and the other outputs stay zero. Look for a
`return` inside the loop over images.
"""

import solution


def max_pool2d(x, size, stride):
    out = solution.max_pool2d(x, size, stride)
    out[1:] = 0
    return out
