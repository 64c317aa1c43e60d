"""Your kernel is turned by half a circle, as in a mathematician's convolution. Use it as it is:
`kernel[0, 0]` multiplies the top left pixel of each patch.
"""

import solution


def cross_correlate(image, kernel):
    return solution.cross_correlate(image, kernel[::-1, ::-1])
