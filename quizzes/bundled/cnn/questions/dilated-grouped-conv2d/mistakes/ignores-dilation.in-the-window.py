"""The output has the right size, but your kernel still reads neighbouring cells. Step through the
window by the dilation, as in `x[top : top + span : dilation]`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    height, width = solution.conv2d(x, w, b, stride, padding, dilation, groups).shape[2:]
    return solution.conv2d(x, w, b, stride, padding, 1, groups)[:, :, :height, :width]
