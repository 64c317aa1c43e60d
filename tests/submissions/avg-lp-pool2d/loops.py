import numpy as np


def pool(x, size, stride, reduce):
    rows, columns = (x.shape[2] - size) // stride + 1, (x.shape[3] - size) // stride + 1
    out = np.zeros((*x.shape[:2], rows, columns), dtype=np.float32)
    for n, c, i, j in np.ndindex(out.shape):
        out[n, c, i, j] = reduce(x[n, c, i * stride :, j * stride :][:size, :size])
    return out


def avg_pool2d(x, size, stride, padding=0):
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    return pool(x, size, stride, lambda patch: patch.sum() / size**2)


def lp_pool2d(x, p, size, stride):
    return pool(x, size, stride, lambda patch: np.sum(np.abs(patch) ** p) ** (1 / p))
