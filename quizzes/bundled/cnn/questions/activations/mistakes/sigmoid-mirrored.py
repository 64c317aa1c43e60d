"""Your sigmoid falls from 1 to 0, where it should rise. Check the sign in the exponent: it is
`1 / (1 + exp(-x))`.
"""

import solution

relu = solution.relu
leaky_relu = solution.leaky_relu
tanh = solution.tanh
softplus = solution.softplus


def sigmoid(x):
    return solution.sigmoid(-x)
