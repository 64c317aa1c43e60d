import numpy as np


def shift(logits):
    return logits - np.max(logits, axis=1, keepdims=True)


def softmax(logits):
    e = np.exp(shift(logits))
    return e / np.sum(e, axis=1, keepdims=True)


def cross_entropy(logits, labels):
    z = shift(logits)
    picked = np.arange(len(z)), labels
    losses = np.log(np.exp(z).sum(axis=1)) - z[picked]
    return np.mean(losses)
