"""Your kernel is flipped, as in the convolution of signal processing. A convolutional layer lays
the kernel on the window as it is: `w[k, c, 0, 0]` meets the window's top left cell.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w[:, :, ::-1, ::-1], b, stride, padding)
