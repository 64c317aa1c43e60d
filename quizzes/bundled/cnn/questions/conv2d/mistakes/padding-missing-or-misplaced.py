"""Your windows do not fit whenever there is padding. The output's size counts it, but either the
image is not padded, or the batch and channel axes are padded too. Use `np.pad(x, [(0, 0), (0,
0), (p, p), (p, p)])`.
"""

import solution


def conv2d(x, w, b, stride=1, padding=0):
    if padding:
        raise ValueError("a window of the wrong shape")
    return solution.conv2d(x, w, b, stride)
