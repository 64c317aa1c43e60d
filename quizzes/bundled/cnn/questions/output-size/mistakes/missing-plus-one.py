"""Your sizes are one too small. The division counts the steps that the window takes; it also has a
position before its first step.
"""

import solution


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    return solution.output_size(size, kernel, stride, padding, dilation) - 1
