import numpy as np


def max_pool2d(x, size, stride):
    """x: (N, C, H, W). Returns (N, C, H', W')."""
    raise NotImplementedError
