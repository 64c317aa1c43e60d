"""Your code works on square images, but its window runs off any other: height and width are
swapped somewhere. `x.shape` is `(N, C, H, W)`: rows come first.
"""

import numpy as np


def max_pool2d(x, size, stride):
    out = np.zeros((*x.shape[:2], *((side - size) // stride + 1 for side in x.shape[:1:-1])))
    for i, j in np.ndindex(out.shape[2:]):
        out[:, :, i, j] = x[:, :, i * stride :, j * stride :][..., :size, :size].max(axis=(2, 3))
    return out
