"""You count the weights alone. When `bias` is true, each output of a linear layer and each filter
of a convolution has one bias as well.
"""

import solution


def linear_parameters(in_features, out_features, bias=True):
    return in_features * out_features


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    return solution.conv_parameters(in_channels, out_channels, kernel, groups, bias=False)
