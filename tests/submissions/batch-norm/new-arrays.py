import numpy as np


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    x = x.transpose(0, 2, 3, 1)
    values = x.reshape(-1, x.shape[3])
    mean, var = state["running_mean"], state["running_var"]
    if training:
        state["running_mean"] = mean + momentum * (values.mean(0) - mean)
        state["running_var"] = var + momentum * (values.var(0, ddof=1) - var)
        mean, var = values.mean(0), values.var(0)
    return ((x - mean) / np.sqrt(var + eps) * gamma + beta).transpose(0, 3, 1, 2)
