def linear_parameters(in_features, out_features, bias=True):
    raise NotImplementedError


def conv_parameters(in_channels, out_channels, kernel, groups=1, bias=True):
    """`kernel` is (height, width)."""
    raise NotImplementedError
