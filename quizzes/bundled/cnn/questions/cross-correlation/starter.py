import numpy as np


def cross_correlate(image, kernel):
    """image: (H, W), kernel: (kh, kw). Returns (H - kh + 1, W - kw + 1)."""
    raise NotImplementedError
