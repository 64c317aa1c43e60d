def pixels(layers, output):
    cells = {output}
    while layers:
        k, s, d = layers.pop()
        cells = {s * i + d * u for i in cells for u in range(k)}
    return cells


def receptive_field(layers):
    return max(pixels(layers, 0)) + 1


def effective_stride(layers):
    return float(min(pixels(layers, 1)))
