import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    n, c, height, width = x.shape
    k, _, kh, kw = w.shape
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    rows = (height + 2 * padding - kh) // stride + 1
    columns = (width + 2 * padding - kw) // stride + 1
    patches = np.empty((n, rows, columns, c * kh * kw), dtype=np.float32)
    for i in range(rows):
        for j in range(columns):
            patch = x[:, :, i * stride : i * stride + kh, j * stride : j * stride + kw]
            patches[:, i, j] = patch.reshape(n, -1)
    out = patches @ w.reshape(k, -1).T.astype(np.float32) + b.astype(np.float32)
    return out.transpose(0, 3, 1, 2)
