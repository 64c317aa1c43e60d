"""Your sigmoid gives `nan` for a large `x`, as `exp(x) / (1 + exp(x))` does when it becomes
`inf / inf`. For positive values use `1 / (1 + exp(-x))`, which is the same number.
"""

import numpy as np
import solution

relu = solution.relu
leaky_relu = solution.leaky_relu
tanh = solution.tanh
softplus = solution.softplus


def sigmoid(x):
    return np.exp(x) / (1 + np.exp(x))
