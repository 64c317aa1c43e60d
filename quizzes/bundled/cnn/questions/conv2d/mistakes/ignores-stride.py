"""The stride is not used: your window always moves by one cell. Output (i, j) should start at row
`i * stride` and column `j * stride`, and the output shrinks to match.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    return solution.conv2d(x, w, b, 1, padding)
