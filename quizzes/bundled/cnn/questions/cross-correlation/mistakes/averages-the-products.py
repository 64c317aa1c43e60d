"""Each of your outputs is the mean of the products. It should be their sum: nothing is divided by
the kernel's size.
"""

import solution


def cross_correlate(image, kernel):
    return solution.cross_correlate(image, kernel) / kernel.size
