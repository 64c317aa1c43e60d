import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def windows_of(padded, w, stride):
    return sliding_window_view(padded, w.shape[2:], axis=(2, 3))[:, :, ::stride, ::stride]


def without_padding(padded, padding):
    height, width = padded.shape[2:]
    return padded[:, :, padding : height - padding, padding : width - padding]


def conv2d_forward(x, w, b, stride=1, padding=0):
    n, c, height, width = x.shape
    padded = np.zeros((n, c, height + 2 * padding, width + 2 * padding))
    without_padding(padded, padding)[...] = x
    out = np.einsum("ncijuv,kcuv->nkij", windows_of(padded, w, stride), w) + b[:, None, None]
    return out, (padded, w, stride, padding)


def conv2d_backward(dout, cache):
    padded, w, stride, padding = cache
    rows, columns = dout.shape[2:]
    dwindows = np.einsum("nkij,kcuv->uvncij", dout, w)
    dpadded = np.zeros_like(padded)
    for u, v in np.ndindex(w.shape[2:]):
        dpadded[:, :, u::stride, v::stride][:, :, :rows, :columns] += dwindows[u, v]
    dw = np.einsum("nkij,ncijuv->kcuv", dout, windows_of(padded, w, stride))
    return without_padding(dpadded, padding), dw, dout.sum(axis=(0, 2, 3))
