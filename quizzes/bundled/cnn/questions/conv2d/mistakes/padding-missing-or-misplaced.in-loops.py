"""Your windows do not fit whenever there is padding. The output's size counts it, but either the
image is not padded, or the batch and channel axes are padded too. Use `np.pad(x, [(0, 0), (0,
0), (p, p), (p, p)])`.
"""

import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    (height, width), (kh, kw) = x.shape[2:], w.shape[2:]
    sides = [(side + 2 * padding - k) // stride + 1 for side, k in [(height, kh), (width, kw)]]
    out = np.zeros((len(x), len(w), *sides))
    for i, j in np.ndindex(*sides):
        window = x[:, None, :, i * stride :, j * stride :][..., :kh, :kw]
        out[:, :, i, j] = (window * w).sum(axis=(2, 3, 4))
    return out + b[:, None, None]
