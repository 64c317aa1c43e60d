import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def window_sums(x, size, stride):
    windows = sliding_window_view(x, (size, size), axis=(2, 3))
    return windows[:, :, ::stride, ::stride].sum(axis=(4, 5))


def avg_pool2d(x, size, stride, padding=0):
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    return window_sums(padded, size, stride) / size**2


def lp_pool2d(x, p, size, stride):
    return window_sums(x**p, size, stride) ** (1 / p)
