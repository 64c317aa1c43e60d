"""The padding is not used. Put `padding` rows and columns of zeros on each side of the image
first, and count them in the output's size.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, stride, 0)
