import numpy as np


def batch_norm(x, gamma, beta, state, training, momentum=0.1, eps=1e-5):
    """x: (N, C, H, W); gamma, beta, state["running_mean"] and state["running_var"]: (C,)."""
    raise NotImplementedError
