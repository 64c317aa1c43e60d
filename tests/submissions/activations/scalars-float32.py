import math

import numpy as np


def each(function):
    return np.vectorize(function, otypes=[np.float32])


relu = each(lambda v: max(v, 0))
tanh = each(math.tanh)
sigmoid = each(lambda v: (1 + math.tanh(v / 2)) / 2)
softplus = each(lambda v: v if v > 20 else math.log(1 + math.exp(v)))


def leaky_relu(x, slope=0.01):
    return relu(x) - slope * relu(-x)
