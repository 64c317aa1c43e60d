"""Your `dx` is that of a kernel turned by half a circle. When you spread each `dout` over its
patch, use the kernel as it is; it is flipped only if you write `dx` as a cross-correlation over a
padded `dout`.
"""

import solution

conv2d_forward = solution.conv2d_forward


def conv2d_backward(dout, cache):
    padded, w, stride, padding = cache
    return solution.conv2d_backward(dout, (padded, w[:, :, ::-1, ::-1], stride, padding))
