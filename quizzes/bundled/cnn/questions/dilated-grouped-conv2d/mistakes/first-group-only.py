"""Every filter reads the first group's channels. The channels of group `g` start at
`g * (C // groups)`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    return solution.conv2d(x[:, : w.shape[1]], w, b, stride, padding, dilation)
