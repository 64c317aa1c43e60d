import numpy as np


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    k, c, kh, kw = w.shape
    sparse = np.zeros((k, c * groups, dilation * (kh - 1) + 1, dilation * (kw - 1) + 1), "f4")
    for g, filters in enumerate(np.split(np.arange(k), groups)):
        sparse[filters, g * c : g * c + c, ::dilation, ::dilation] = w[filters]
    x = np.pad(x.astype("f4"), [(0,), (0,), (padding,), (padding,)])
    patches = np.lib.stride_tricks.sliding_window_view(x, sparse.shape[2:], (2, 3))
    out = np.tensordot(patches, sparse, ((1, 4, 5), (1, 2, 3))) + b.astype("f4")
    return np.moveaxis(out, 3, 1)[..., ::stride, ::stride]
