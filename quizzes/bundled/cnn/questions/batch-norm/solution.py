import numpy as np


def normalise(x, gamma, beta, mean, var, eps):
    gamma, beta, mean, var = (values[:, None, None] for values in (gamma, beta, mean, var))
    return gamma * (x - mean) / np.sqrt(var + eps) + beta


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    if not training:
        return normalise(x, gamma, beta, state["running_mean"], state["running_var"], eps)
    mean, var = x.mean(axis=(0, 2, 3)), x.var(axis=(0, 2, 3))
    m = x.size // len(mean)
    for key, value in (("running_mean", mean), ("running_var", var * m / (m - 1))):
        state[key] = (1 - momentum) * state[key] + momentum * value
    return normalise(x, gamma, beta, mean, var, eps)
