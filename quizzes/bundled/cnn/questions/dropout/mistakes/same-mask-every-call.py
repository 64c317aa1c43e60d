"""Two calls drop the very same values, as happens when a generator is given a fixed seed inside the
function. The same units would then be silent all through training. Draw a new mask each time.
"""

import numpy as np


def dropout(x, p, training):
    if not training:
        return x
    return x * (np.random.default_rng(0).random(x.shape) >= p) / (1 - p)
