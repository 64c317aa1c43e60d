import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def conv2d(x, w, b, stride=1, padding=0):
    x = np.pad(x, [(0, 0)] * 2 + [(padding, padding)] * 2)
    view = sliding_window_view(x, w.shape[-2:], axis=(-2, -1))[:, :, ::stride, ::stride]
    return np.einsum("bchwij,ocij->bohw", view, w, optimize=True) + b[None, :, None, None]


if __name__ == "__main__":
    raise SystemExit("this block must not run")
