import math


def receptive_field(layers):
    field, jump = 1, 1
    for kernel, stride, dilation in layers:
        field += dilation * (kernel - 1) * jump
        jump *= stride
    return field


def effective_stride(layers):
    return math.prod(stride for _, stride, _ in layers)
