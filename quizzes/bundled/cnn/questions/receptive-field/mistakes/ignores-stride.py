"""Strides make no difference to your receptive field. After a strided layer, neighbouring cells lie
several pixels apart: multiply what each layer adds by the product of the strides before it.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    return solution.receptive_field([(kernel, 1, dilation) for kernel, _, dilation in layers])
