"""Your loss is infinite when the true class's probability is so small that it rounds to 0. Compute
the logarithm without the probability: it is `shifted - log(sum(exp(shifted)))`, where `shifted` is
the row minus its maximum.
"""

import numpy as np
import solution

softmax = solution.softmax


def cross_entropy(logits, labels):
    return -np.log(solution.softmax(logits)[np.arange(len(labels)), labels]).mean()
