import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    kh, kw = w.shape[2:]
    height, width = x.shape[2] - kh + 1, x.shape[3] - kw + 1
    out = b.reshape(-1, 1, 1)
    for u in range(kh):
        for v in range(kw):
            shifted = x[:, :, u : u + height : stride, v : v + width : stride]
            out = out + np.einsum("nchw,kc->nkhw", shifted, w[:, :, u, v])
    return out
