"""Your output's size seems to be rounded to the nearest whole number, so the last window hangs
over the edge of the image. Round down, with `//`.
"""

import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    kh, kw = w.shape[2:]
    height = round((padded.shape[2] - kh) / stride) + 1
    width = round((padded.shape[3] - kw) / stride) + 1
    out = np.zeros((len(x), len(w), height, width))
    for i, j in np.ndindex(height, width):
        window = padded[:, None, :, i * stride : i * stride + kh, j * stride : j * stride + kw]
        out[:, :, i, j] = (window * w).sum(axis=(2, 3, 4)) + b
    return out
