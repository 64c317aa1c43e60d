def linear_parameters(in_features, out_features, bias=True):
    return out_features * (in_features + (1 if bias else 0))


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    height, width = kernel
    return linear_parameters(in_channels // groups * height * width, out_channels, bias)
