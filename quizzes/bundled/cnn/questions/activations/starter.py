import numpy as np


def relu(x):
    raise NotImplementedError


def leaky_relu(x, slope=0.01):
    raise NotImplementedError


def sigmoid(x):
    raise NotImplementedError


def tanh(x):
    raise NotImplementedError


def softplus(x):
    raise NotImplementedError
