"""You drop values even when `training` is false, which makes predictions random. In evaluation,
return `x` as it is.
"""

import solution


def dropout(x, p, training):
    return solution.dropout(x, p, True)
