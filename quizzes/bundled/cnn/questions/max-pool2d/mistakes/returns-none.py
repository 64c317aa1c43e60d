"""Your function returns `None`. It needs to end with `return` and the output array."""


def max_pool2d(x, size, stride):
    return None
