"""Your `dx` is the gradient for the padded input. It must have the shape of `x`: cut `padding` rows
and columns off each side.
"""

import solution

conv2d_forward = solution.conv2d_forward


def conv2d_backward(dout, cache):
    padded, w, stride, _ = cache
    return solution.conv2d_backward(dout, (padded, w, stride, 0))
