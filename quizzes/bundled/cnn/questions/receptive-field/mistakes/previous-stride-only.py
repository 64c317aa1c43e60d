"""Your field uses only the stride of the layer just before. Strides build up: the cells that a
layer reads lie apart by the product of all the earlier strides.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    field, jump = 1, 1
    for kernel, stride, dilation in layers:
        field += dilation * (kernel - 1) * jump
        jump = stride
    return field
