import numpy as np


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    starts = np.arange(-padding, size + padding, stride)
    fits = starts + dilation * (kernel - 1) < size + padding
    if not fits.any():
        raise ValueError
    return fits.sum(dtype=np.float32)
