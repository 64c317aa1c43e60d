def conv2d(x, w, b, stride=1, padding=0):
    height, width = x.shape[2:]
    kh, kw = w.shape[2:]

    def cell(image, kernel, top, left):
        total = 0.0
        for c in range(len(image)):
            for u in range(kh):
                for v in range(kw):
                    if 0 <= top + u < height and 0 <= left + v < width:
                        total += image[c, top + u, left + v] * kernel[c, u, v]
        return total

    tops = range(-padding, height + padding - kh + 1, stride)
    lefts = range(-padding, width + padding - kw + 1, stride)
    return [
        [[[cell(image, w[f], i, j) + b[f] for j in lefts] for i in tops] for f in range(len(w))]
        for image in x
    ]
