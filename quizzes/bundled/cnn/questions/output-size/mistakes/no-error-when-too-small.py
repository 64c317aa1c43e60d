"""Your sizes are right, but you return 0 for a window that does not fit. Raise `ValueError` when
its span is larger than the padded input.
"""


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    return (size + 2 * padding - dilation * (kernel - 1) - 1) // stride + 1
