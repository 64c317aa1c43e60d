"""Your ReLU asks for one true or false from a whole array, as Python's `max` and `if` do.
`np.maximum` and `np.where` decide for each value on its own.
"""

import solution

leaky_relu = solution.leaky_relu
sigmoid = solution.sigmoid
tanh = solution.tanh
softplus = solution.softplus


def relu(x):
    return max(0, x)
