def output_size(size, kernel, stride=1, padding=0, dilation=1):
    """The number of positions that the window takes along one axis."""
    raise NotImplementedError
