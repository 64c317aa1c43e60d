"""Your softplus gives `inf` for a large `x`, where it should be almost `x`: `exp(x)` overflows
before the logarithm can undo it. `max(x, 0) + log(1 + exp(-|x|))` is the same number, and never
overflows.
"""

import numpy as np
import solution

relu = solution.relu
leaky_relu = solution.leaky_relu
sigmoid = solution.sigmoid
tanh = solution.tanh


def softplus(x):
    return np.log(1 + np.exp(x))
