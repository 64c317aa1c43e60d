import math


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    reach = kernel + (kernel - 1) * (dilation - 1)
    out = math.floor((size + 2 * padding - reach) / stride) + 1
    if out < 1:
        raise ValueError("too small")
    return out
