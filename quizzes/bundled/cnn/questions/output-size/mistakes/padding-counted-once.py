"""Your sizes are those of an input that is padded at one end only. The padding goes on both ends,
so it adds `2 * padding` cells.
"""

import solution


def output_size(size, kernel, stride=1, padding=0, dilation=1):
    return solution.output_size(size + padding, kernel, stride, 0, dilation)
