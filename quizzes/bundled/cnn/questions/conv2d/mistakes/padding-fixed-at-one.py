"""Your code always pads by 1. Use the `padding` argument, which may also be 0."""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, stride, 1)
