"""You count the biases even when `bias` is false. Such a layer has weights only."""

import solution


def linear_parameters(in_features, out_features, bias=True):
    return solution.linear_parameters(in_features, out_features)


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    return solution.conv_parameters(in_channels, out_channels, kernel, groups)
