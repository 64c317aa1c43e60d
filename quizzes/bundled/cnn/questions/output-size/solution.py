def output_size(size, kernel, stride=1, padding=0, dilation=1):
    padded = size + 2 * padding
    span = dilation * (kernel - 1) + 1
    if span > padded:
        raise ValueError(f"a window that spans {span} cells does not fit in {padded}")
    return (padded - span) // stride + 1
