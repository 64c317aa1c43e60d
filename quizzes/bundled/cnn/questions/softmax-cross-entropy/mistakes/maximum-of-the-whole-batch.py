"""Your softmax fails for a row that lies far below another, as it does when you subtract the
maximum of the whole batch: all that row's exponentials become 0. Subtract each row's own, with
`max(axis=1, keepdims=True)`.
"""

import numpy as np


def log_softmax(logits):
    shifted = logits - logits.max()
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(logits):
    shifted = np.exp(logits - logits.max())
    return shifted / shifted.sum(axis=1, keepdims=True)


def cross_entropy(logits, labels):
    return -log_softmax(logits)[np.arange(len(labels)), labels].mean()
