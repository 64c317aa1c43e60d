def linear_parameters(in_features, out_features, bias=True):
    total = in_features * out_features
    if bias:
        total += out_features
    return total


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    total = out_channels * (in_channels / groups) * kernel[0] * kernel[1]
    if bias:
        total += out_channels
    return total
