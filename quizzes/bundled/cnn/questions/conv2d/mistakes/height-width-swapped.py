"""Height and width are swapped in your output. Axis 2 runs down the rows and axis 3 across the
columns, in the image, the kernel and the output alike.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, stride, padding).swapaxes(2, 3)
