"""Your sizes are those of a window that spans `dilation * kernel` cells, which counts a gap after
its last cell. Only the `kernel - 1` gaps between cells stretch, so the span is
`dilation * (kernel - 1) + 1`.
"""

import solution


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    return solution.output_size(size, dilation * kernel, stride, padding)
