"""Height and width are swapped in your output. Axis 2 runs down the rows and axis 3 across the
columns.
"""

import solution


def max_pool2d(x, size, stride):
    return solution.max_pool2d(x, size, stride).swapaxes(2, 3)
