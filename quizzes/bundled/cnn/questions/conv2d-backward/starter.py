import numpy as np


def conv2d_forward(x, w, b, stride=1, padding=0):
    """x: (N, C, H, W), w: (K, C, kh, kw), b: (K,). Returns (out, cache)."""
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    filters, _, kh, kw = w.shape
    rows = (padded.shape[2] - kh) // stride + 1
    columns = (padded.shape[3] - kw) // stride + 1
    out = np.zeros((len(x), filters, rows, columns))
    for n, k, i, j in np.ndindex(out.shape):
        top, left = i * stride, j * stride
        out[n, k, i, j] = np.sum(padded[n, :, top : top + kh, left : left + kw] * w[k]) + b[k]
    return out, (x, w, stride, padding)


def conv2d_backward(dout, cache):
    """dout: (N, K, H', W'). Returns (dx, dw, db)."""
    raise NotImplementedError
