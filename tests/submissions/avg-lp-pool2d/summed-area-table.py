import numpy as np


def sums(x, k, s):
    table = np.pad(x, ((0, 0), (0, 0), (1, 0), (1, 0))).cumsum(2).cumsum(3)
    strips = table[:, :, k:] - table[:, :, :-k]
    return (strips[..., k:] - strips[..., :-k])[..., ::s, ::s]


def avg_pool2d(x, size, stride, padding=0):
    x = np.pad(x, [(0,), (0,), (padding,), (padding,)])
    return (sums(x, size, stride) / size / size).tolist()


def lp_pool2d(x, p, size, stride):
    x **= p
    return sums(x, size, stride) ** (1 / p)
