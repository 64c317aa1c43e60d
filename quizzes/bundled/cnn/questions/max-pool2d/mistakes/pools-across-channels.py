"""Your maximum runs over the channels too. Each channel is pooled on its own: take the maximum
over the window's rows and columns only.
"""

import solution


def max_pool2d(x, size, stride):
    return (
        solution.max_pool2d(x, size, stride).max(axis=1, keepdims=True).repeat(x.shape[1], axis=1)
    )
