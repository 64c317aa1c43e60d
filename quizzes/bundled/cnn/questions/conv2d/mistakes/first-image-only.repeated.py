"""Every image of the batch gets the first image's output. Look for `x[0]` where you mean `x[n]`."""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x[:1], w, b, stride, padding).repeat(len(x), axis=0)
