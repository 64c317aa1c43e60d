import numpy as np


def max_pool2d(x, size, stride):
    n, c, height, width = x.shape
    out = np.zeros((n, c, (height - size) // stride + 1, (width - size) // stride + 1))
    for image, channel, i, j in np.ndindex(out.shape):
        best = -np.inf
        for u, v in np.ndindex(size, size):
            best = max(best, x[image, channel, i * stride + u, j * stride + v])
        out[image, channel, i, j] = best
    return out
