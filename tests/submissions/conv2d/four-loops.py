import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    n, _, height, width = x.shape
    k, _, kh, kw = w.shape
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    rows = (height + 2 * padding - kh) // stride + 1
    columns = (width + 2 * padding - kw) // stride + 1
    out = np.zeros((n, k, rows, columns))
    for image in range(n):
        for f in range(k):
            for i in range(rows):
                for j in range(columns):
                    top, left = i * stride, j * stride
                    patch = x[image, :, top : top + kh, left : left + kw]
                    out[image, f, i, j] = np.sum(patch * w[f]) + b[f]
    return out
