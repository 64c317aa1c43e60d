import numpy as np


def dropout(x, p, training):
    """Returns an array with the shape of x."""
    raise NotImplementedError
