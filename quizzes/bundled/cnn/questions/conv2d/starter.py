import numpy as np


def conv2d(x, w, b, stride=1, padding=0):
    """x: (N, C, H, W), w: (K, C, kh, kw), b: (K,). Returns (N, K, H', W')."""
    raise NotImplementedError
