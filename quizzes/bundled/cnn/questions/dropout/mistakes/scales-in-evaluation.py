"""You leave kept values as they are in training, and multiply by `1 - p` in evaluation. That is
dropout's original form. This exercise asks for torch's: divide by `1 - p` in training, and do
nothing in evaluation.
"""

import numpy as np


def dropout(x, p, training):
    return x * (np.random.random(x.shape) >= p) if training else x * (1 - p)
