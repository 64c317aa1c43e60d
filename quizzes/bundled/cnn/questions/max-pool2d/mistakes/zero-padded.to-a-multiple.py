"""Your code pads the image with zeros so that a last, partial window fits. Leave that window out:
the size rounds down, and a zero would beat every negative value.
"""

import numpy as np
import solution


def max_pool2d(x, size, stride):
    rows, columns = [-side % size for side in x.shape[2:]]
    return solution.max_pool2d(np.pad(x, [(0, 0), (0, 0), (0, rows), (0, columns)]), size, stride)
