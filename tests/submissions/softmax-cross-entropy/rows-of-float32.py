import numpy as np


def softmax(logits):
    return [np.exp(row - np.logaddexp.reduce(row)) for row in logits.astype(np.float32)]


def cross_entropy(logits, labels):
    pairs = zip(logits.astype(np.float32), labels, strict=True)
    return sum(np.logaddexp.reduce(row) - row[label] for row, label in pairs) / len(labels)
