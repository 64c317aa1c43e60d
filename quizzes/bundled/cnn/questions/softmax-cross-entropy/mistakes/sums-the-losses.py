"""You return the sum of the examples' losses. Take their mean, so that the loss does not grow with
the batch.
"""

import solution

softmax = solution.softmax


def cross_entropy(logits, labels):
    return solution.cross_entropy(logits, labels) * len(labels)
