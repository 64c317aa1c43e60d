"""Your tanh gives `nan` far from zero, as the textbook formula does when it becomes `inf / inf`.
Use `np.tanh`, or `2 * sigmoid(2 * x) - 1`.
"""

import numpy as np
import solution

relu = solution.relu
leaky_relu = solution.leaky_relu
sigmoid = solution.sigmoid
softplus = solution.softplus


def tanh(x):
    return (np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))
