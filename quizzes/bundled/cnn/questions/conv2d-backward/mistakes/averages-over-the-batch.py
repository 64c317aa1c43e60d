"""Your `dw` and `db` are divided by the number of images. If the loss is a mean, `dout` already
carries that factor: add up over the batch.
"""

import solution

conv2d_forward = solution.conv2d_forward


def conv2d_backward(dout, cache):
    dx, dw, db = solution.conv2d_backward(dout, cache)
    return dx, dw / len(dout), db / len(dout)
