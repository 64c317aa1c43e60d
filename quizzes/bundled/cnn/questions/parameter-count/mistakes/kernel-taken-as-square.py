"""You use the kernel's height for both of its sides. It has `kernel[0] * kernel[1]` weights."""

import solution

linear_parameters = solution.linear_parameters


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    return solution.conv_parameters(in_channels, out_channels, (kernel[0],) * 2, groups, bias)
