import numpy as np


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    """x: (N, C, H, W), w: (K, C // groups, kh, kw), b: (K,). Returns (N, K, H', W')."""
    raise NotImplementedError
