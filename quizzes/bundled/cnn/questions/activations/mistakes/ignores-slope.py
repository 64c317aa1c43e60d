"""Your leaky ReLU uses 0.01 whatever slope it is given. Multiply the negative values by the
argument `slope`.
"""

import solution

relu = solution.relu
sigmoid = solution.sigmoid
tanh = solution.tanh
softplus = solution.softplus


def leaky_relu(x, slope=0.01):
    return solution.leaky_relu(x)
