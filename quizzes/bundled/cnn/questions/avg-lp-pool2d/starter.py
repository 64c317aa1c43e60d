import numpy as np


def avg_pool2d(x, size, stride, padding=0):
    """x: (N, C, H, W). Returns (N, C, H', W')."""
    raise NotImplementedError


def lp_pool2d(x, p, size, stride):
    """x: (N, C, H, W). Returns (N, C, H', W')."""
    raise NotImplementedError
