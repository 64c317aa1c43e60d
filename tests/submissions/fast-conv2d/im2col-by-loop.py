import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    n, (k, _, kh, kw) = len(x), w.shape
    rows, columns = (x.shape[2] - kh) // stride + 1, (x.shape[3] - kw) // stride + 1
    patches = np.empty((n, rows, columns, w[0].size), np.float32)
    for i in range(rows):
        for j in range(columns):
            patch = x[:, :, i * stride : i * stride + kh, j * stride : j * stride + kw]
            patches[:, i, j] = patch.reshape(n, -1)
    out = patches @ w.reshape(k, -1).T + b
    return out.transpose(0, 3, 1, 2)
