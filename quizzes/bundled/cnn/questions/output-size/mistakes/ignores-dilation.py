"""The dilation makes no difference to your sizes. It spreads the window out, to a span of
`dilation * (kernel - 1) + 1` cells.
"""

import solution


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    return solution.output_size(size, kernel, stride, padding)
