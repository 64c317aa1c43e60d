"""Your output has its filters on the last axis. Move that axis to second place, with
`transpose(0, 3, 1, 2)`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, stride, padding).transpose(0, 2, 3, 1)
