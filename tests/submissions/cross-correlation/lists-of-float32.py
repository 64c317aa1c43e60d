import numpy as np


def cross_correlate(image, kernel):
    image, kernel = np.float32(image), np.float32(kernel)
    (height, width), (kh, kw) = image.shape, kernel.shape
    return [
        [np.vdot(image[i - kh : i, j - kw : j], kernel) for j in range(kw, width + 1)]
        for i in range(kh, height + 1)
    ]
