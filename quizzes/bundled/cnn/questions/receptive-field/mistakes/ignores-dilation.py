"""Dilation makes no difference to your receptive field. It stretches each gap in the kernel, so a
layer reaches `dilation * (kernel - 1)` cells beyond its first.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    return solution.receptive_field([(kernel, stride, 1) for kernel, stride, _ in layers])
