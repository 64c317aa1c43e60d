"""Your fields are right for the layers in the opposite order. The list starts at the image. If you
work back from the output, with `field = (field - 1) * stride + span`, go through
`reversed(layers)`.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    return solution.receptive_field(layers[::-1])
