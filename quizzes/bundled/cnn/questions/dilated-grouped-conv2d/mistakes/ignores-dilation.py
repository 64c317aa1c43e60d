"""The dilation makes no difference to your output. Weight (u, v) should read the cell
`u * dilation` down and `v * dilation` across, and the output shrinks to match.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0, dilation=1, groups=1):
    return solution.conv2d(x, w, b, stride, padding, 1, groups)
