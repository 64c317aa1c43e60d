"""Your function returns `None`. It needs to end with `return` and the output array."""


def conv2d(x, w, b, stride=1, padding=0):
    return None
