"""You count the parameters of one group. Each filter reads fewer channels, but the layer still has
all `out_channels` filters, each with its own weights and bias.
"""

import solution

linear_parameters = solution.linear_parameters


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    return solution.conv_parameters(in_channels, out_channels // groups, kernel, groups, bias)
