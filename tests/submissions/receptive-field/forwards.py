def walk(layers):
    size = step = 1
    for k, s, d in layers:
        size += (k - 1) * d * step
        step *= s
    return size, step


def receptive_field(layers):
    return walk(layers)[0]


def effective_stride(layers):
    return walk(layers)[1]
