"""Your code works on squares, but its window runs off any other image: height and width are
swapped somewhere. `x.shape` is `(N, C, H, W)` and `w.shape` is `(K, C, kh, kw)`: rows come
first.
"""

import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    (height, width), (kh, kw) = x.shape[2:], w.shape[:1:-1]
    x = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    sides = [(side + 2 * padding - k) // stride + 1 for side, k in [(height, kh), (width, kw)]]
    out = np.zeros((len(x), len(w), *sides))
    for i, j in np.ndindex(*sides):
        window = x[:, None, :, i * stride :, j * stride :][..., :kh, :kw]
        out[:, :, i, j] = (window * w).sum(axis=(2, 3, 4))
    return out + b[:, None, None]
