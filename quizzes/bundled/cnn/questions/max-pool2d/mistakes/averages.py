"""You take the mean of each window. Max pooling keeps its largest value."""

from numpy.lib.stride_tricks import sliding_window_view


def max_pool2d(x, size, stride):
    windows = sliding_window_view(x, (size, size), axis=(2, 3))
    return windows[:, :, ::stride, ::stride].mean(axis=(4, 5))
