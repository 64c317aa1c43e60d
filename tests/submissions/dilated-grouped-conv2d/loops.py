import numpy as np


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    filters, depth, kh, kw = w.shape
    tall, wide = dilation * (kh - 1) + 1, dilation * (kw - 1) + 1
    rows, columns = (x.shape[2] - tall) // stride + 1, (x.shape[3] - wide) // stride + 1
    out = np.zeros((len(x), filters, rows, columns))
    for n, k, i, j in np.ndindex(out.shape):
        group = k // (filters // groups)
        image = x[n, group * depth : (group + 1) * depth, i * stride :, j * stride :]
        out[n, k, i, j] = (image[:, :tall:dilation, :wide:dilation] * w[k]).sum() + b[k]
    return out
