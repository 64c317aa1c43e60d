import numpy as np


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    x = x.astype(np.float32)
    means, variances = state["running_mean"], state["running_var"]
    for c in range(x.shape[1]):
        channel = x[:, c]
        mean, var = means[c], variances[c]
        if training:
            mean = channel.mean()
            var = (channel**2).mean() - mean**2
            means[c] = (1 - momentum) * means[c] + momentum * mean
            variances[c] = (1 - momentum) * variances[c] + momentum * var / (1 - 1 / channel.size)
        channel[...] = gamma[c] * (channel - mean) * (var + eps) ** -0.5 + beta[c]
    return x
