import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    size = x.shape[2:]
    spectrum = np.fft.rfft2(x)[:, None] * np.fft.rfft2(w, size).conj()[None]
    full = np.fft.irfft2(spectrum.sum(axis=2), size)
    valid = full[:, :, : size[0] - w.shape[2] + 1, : size[1] - w.shape[3] + 1]
    return valid[:, :, ::stride, ::stride] + b[:, None, None]
