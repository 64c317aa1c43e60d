"""Your ReLU writes its result into the caller's array, as `x[x < 0] = 0` does. Build a new array,
for instance with `np.maximum(x, 0)`.
"""

import solution

leaky_relu = solution.leaky_relu
sigmoid = solution.sigmoid
tanh = solution.tanh
softplus = solution.softplus


def relu(x):
    x[x < 0] = 0
    return x
