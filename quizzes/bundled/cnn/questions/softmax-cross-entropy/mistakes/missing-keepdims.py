"""Your code combines arrays whose shapes do not line up. A maximum or sum along `axis=1` has shape
(N,), which NumPy matches with the columns; `keepdims=True` makes it (N, 1), one value for each row.
"""

import numpy as np


def log_softmax(logits):
    shifted = logits - logits.max(axis=1)
    return shifted - np.log(np.exp(shifted).sum(axis=1))


def softmax(logits):
    shifted = np.exp(logits - logits.max(axis=1))
    return shifted / shifted.sum(axis=1)


def cross_entropy(logits, labels):
    return -log_softmax(logits)[np.arange(len(labels)), labels].mean()
