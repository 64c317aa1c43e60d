"""Each stride replaces the one before it in your results. Strides build up: the distance between a
layer's outputs is the product of all the strides so far, so look for `=` where you mean `*=`.
"""


def receptive_field(layers):
    field, jump = 1, 1
    for kernel, stride, dilation in layers:
        field += dilation * (kernel - 1) * jump
        jump = stride
    return field


def effective_stride(layers):
    return layers[-1][1]
