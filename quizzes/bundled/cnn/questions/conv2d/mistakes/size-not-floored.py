"""Your output's size seems to be rounded to the nearest whole number, so the last window hangs
over the edge of the image. Round down, with `//`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    for side, k in zip(x.shape[2:], w.shape[2:], strict=True):
        room = side + 2 * padding - k
        if round(room / stride) + 1 > room // stride + 1:
            raise ValueError("a window of the wrong shape")
    return solution.conv2d(x, w, b, stride, padding)
