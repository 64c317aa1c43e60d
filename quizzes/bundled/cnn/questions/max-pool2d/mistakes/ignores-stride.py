"""The stride is not used: your window always moves by its own size. Windows overlap when the
stride is smaller than that, and skip cells when it is larger.
"""

import solution


def max_pool2d(x, size, stride):
    return solution.max_pool2d(x, size, size)
