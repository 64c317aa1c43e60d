def receptive_field(layers):
    """`layers` is a list of (kernel, stride, dilation), from the image onwards."""
    raise NotImplementedError


def effective_stride(layers):
    raise NotImplementedError
