import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    n, c, height, width = x.shape
    k, _, kh, kw = w.shape
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    rows = (height + 2 * padding - kh) // stride + 1
    columns = (width + 2 * padding - kw) // stride + 1
    out = np.zeros((n, k, rows, columns), order="F")
    for u, v in np.ndindex(kh, kw):
        shifted = x[:, :, u::stride, v::stride][:, :, :rows, :columns].reshape(n, c, -1)
        out += (w[:, :, u, v] @ shifted).reshape(out.shape)
    return out + b[:, None, None]


print(conv2d(np.ones((1, 1, 3, 3)), np.ones((1, 1, 2, 2)), np.zeros(1)))
