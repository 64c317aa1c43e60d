"""Your results are right for small logits, but large ones give `nan`: their exponentials are
infinite. Subtract each row's largest logit first. No probability changes, and no exponential is
then above 1.
"""

import numpy as np


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


def cross_entropy(logits, labels):
    return np.mean(np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(len(labels)), labels])
