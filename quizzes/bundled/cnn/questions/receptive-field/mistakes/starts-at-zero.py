"""Your fields are one pixel too small. Before any layer, a value already sees one pixel, itself:
start from 1.
"""

import solution

effective_stride = solution.effective_stride


def receptive_field(layers):
    return solution.receptive_field(layers) - 1
