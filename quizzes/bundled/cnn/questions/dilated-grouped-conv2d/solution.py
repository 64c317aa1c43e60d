import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    n, c, height, width = x.shape
    padded = np.zeros((n, c, height + 2 * padding, width + 2 * padding))
    padded[:, :, padding : padding + height, padding : padding + width] = x
    images = padded.reshape(n, groups, -1, *padded.shape[2:])
    filters = w.reshape(groups, -1, *w.shape[1:])
    span = [dilation * (side - 1) + 1 for side in w.shape[2:]]
    windows = sliding_window_view(images, span, axis=(3, 4))
    windows = windows[..., ::stride, ::stride, ::dilation, ::dilation]
    out = np.einsum("ngcijuv,gkcuv->ngkij", windows, filters)
    return out.reshape(n, len(w), *out.shape[3:]) + b[:, None, None]
