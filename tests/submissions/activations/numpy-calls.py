import numpy as np


def relu(x):
    return x.clip(min=0)


def leaky_relu(x, slope=0.01):
    return np.maximum(x, slope * x)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def tanh(x):
    return 2 * sigmoid(2 * x) - 1


def softplus(x):
    return np.logaddexp(0, x)
