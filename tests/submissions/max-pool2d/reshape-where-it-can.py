import numpy as np


def max_pool2d(x, size, stride):
    n, c, height, width = x.shape
    rows, columns = (height - size) // stride + 1, (width - size) // stride + 1
    if size == stride:
        whole = x[:, :, : rows * size, : columns * size]
        return whole.reshape(n, c, rows, size, columns, size).max(axis=(3, 5))
    shifts = [x[:, :, u::stride, v::stride] for u, v in np.ndindex(size, size)]
    return np.max([shift[:, :, :rows, :columns] for shift in shifts], axis=0).astype(np.float32)
