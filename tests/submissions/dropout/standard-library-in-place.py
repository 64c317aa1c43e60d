import random

import numpy as np


def dropout(x, p, training):
    if training:
        for i in range(x.size):
            x.flat[i] *= 0 if random.random() < p else 1 / (1 - p)
    return x.astype(np.float32).tolist()
