"""When the stride does not divide the distance, you return a fraction. Part of a step gives no
output: divide with `//`, which rounds down.
"""

import solution


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    solution.output_size(size, kernel, stride, padding, dilation)
    return (size + 2 * padding - dilation * (kernel - 1) - 1) / stride + 1
