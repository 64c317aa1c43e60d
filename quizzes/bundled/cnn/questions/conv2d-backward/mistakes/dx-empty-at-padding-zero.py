"""Your `dx` is empty when the padding is 0. The slice `[p:-p]` is then `[0:0]`; write
`[p : p + H]`.
"""

import solution

conv2d_forward = solution.conv2d_forward


def conv2d_backward(dout, cache):
    dx, dw, db = solution.conv2d_backward(dout, cache)
    return dx if cache[3] else dx[:, :, 0:0, 0:0], dw, db
