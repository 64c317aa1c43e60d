import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    n, c, height, width = x.shape
    k, _, kh, kw = w.shape
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    rows = (height + 2 * padding - kh) // stride + 1
    columns = (width + 2 * padding - kw) // stride + 1
    sn, sc, sh, sw = x.strides
    windows = np.lib.stride_tricks.as_strided(
        x, (n, c, rows, columns, kh, kw), (sn, sc, sh * stride, sw * stride, sh, sw)
    )
    return np.moveaxis(np.tensordot(windows, w, ((1, 4, 5), (1, 2, 3))), 3, 1) + b.reshape(k, 1, 1)
