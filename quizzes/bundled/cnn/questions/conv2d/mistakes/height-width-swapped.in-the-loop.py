"""Your window runs off the image when it is not square, as happens when height and width are
swapped. `x.shape` is `(N, C, H, W)` and `w.shape` is `(K, C, kh, kw)`: rows come first.
"""

import numpy as np
import solution


def conv2d(x, w, b, stride=1, padding=0):
    out = solution.conv2d(x, w, b, stride, padding).swapaxes(2, 3)
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    for i, j in np.ndindex(out.shape[2:]):
        window = padded[:, None, :, i * stride :, j * stride :][..., : w.shape[2], : w.shape[3]]
        out[:, :, i, j] = (window * w).sum(axis=(2, 3, 4)) + b
    return out
