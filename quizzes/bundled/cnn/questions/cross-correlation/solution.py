import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def cross_correlate(image, kernel):
    return np.einsum("ijuv,uv->ij", sliding_window_view(image, kernel.shape), kernel)
