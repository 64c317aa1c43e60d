import numpy as np


def softmax(logits):
    """logits: (N, C). Returns (N, C)."""
    raise NotImplementedError


def cross_entropy(logits, labels):
    """logits: (N, C), labels: (N,) integers. Returns the mean loss."""
    raise NotImplementedError
