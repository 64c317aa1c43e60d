"""Each layer adds its whole kernel to your field. The first cell that it reads is already counted,
so only the other `kernel - 1` add to the width.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    field, jump = 1, 1
    for kernel, stride, dilation in layers:
        field += dilation * kernel * jump
        jump *= stride
    return field
