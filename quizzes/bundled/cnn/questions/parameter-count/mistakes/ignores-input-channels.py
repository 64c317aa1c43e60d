"""Your count gives each filter a single kernel. A filter has one kernel for each input channel that
it reads, so its weights grow with `in_channels`.
"""

import solution

linear_parameters = solution.linear_parameters


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    return solution.conv_parameters(1, out_channels, kernel, 1, bias)
