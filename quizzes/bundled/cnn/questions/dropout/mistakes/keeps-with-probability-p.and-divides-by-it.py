"""You treat `p` as the probability of keeping a value, both in the mask and in the scale. Here, as
in torch, it is the probability of dropping one: keep with probability `1 - p`, and divide by
`1 - p`.
"""

import solution


def dropout(x, p, training):
    return solution.dropout(x, 1 - p, training)
