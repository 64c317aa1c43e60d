"""Your output has the size for a window that spans `dilation * k` cells, so it lacks its last rows
and columns. Only the `k - 1` gaps between a kernel's cells stretch: the span is
`dilation * (k - 1) + 1`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    dense = solution.conv2d(x, w, b, 1, padding, dilation, groups)
    height, width = (side - (dilation - 1) for side in dense.shape[2:])
    return dense[:, :, :height:stride, :width:stride]
