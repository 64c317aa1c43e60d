"""Your output loses its fractions when the image holds integers. An array that takes its type from
the image, as with `np.zeros_like`, does that; `np.zeros(shape)` holds floats.
"""

import solution


def cross_correlate(image, kernel):
    return solution.cross_correlate(image, kernel).astype(image.dtype)
