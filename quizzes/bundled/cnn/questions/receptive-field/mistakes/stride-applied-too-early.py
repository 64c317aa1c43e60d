"""A layer's own stride widens your field. It should affect only the layers after it: add the
layer's growth first, then multiply the running product by its stride.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    field, jump = 1, 1
    for kernel, stride, dilation in layers:
        jump *= stride
        field += dilation * (kernel - 1) * jump
    return field
