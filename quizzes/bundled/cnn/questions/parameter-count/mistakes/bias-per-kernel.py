"""Your convolution has a bias for every kernel. A filter adds up the results of all its kernels,
and then adds one bias: there are `out_channels` biases in all.
"""

import solution

linear_parameters = solution.linear_parameters


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    weights = solution.conv_parameters(in_channels, out_channels, kernel, groups, bias=False)
    return weights + bias * out_channels * in_channels // groups
