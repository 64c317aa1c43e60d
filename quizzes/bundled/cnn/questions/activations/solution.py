import numpy as np


def relu(x):
    return np.maximum(x, 0)


def leaky_relu(x, slope=0.01):
    return np.where(x > 0, x, slope * x)


def sigmoid(x):
    return np.exp(-softplus(-x))


def tanh(x):
    return np.tanh(x)


def softplus(x):
    return relu(x) + np.log1p(np.exp(-np.abs(x)))
