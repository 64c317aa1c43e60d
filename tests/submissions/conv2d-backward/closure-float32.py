import numpy as np


def conv2d_forward(x, w, b, stride=1, padding=0):
    x, w, b = np.float32(x), np.float32(w), np.float32(b)
    # Each patch as positions in x, counted from 1, so that 0 stands for padding.
    places = np.pad(np.arange(1, x.size + 1).reshape(x.shape), [(0,), (0,), (padding,), (padding,)])
    places = np.lib.stride_tricks.sliding_window_view(places, w.shape[1:], (1, 2, 3))
    places = places[:, 0, ::stride, ::stride]
    patches = np.append(np.float32(0), x)[places]

    def backward(dout):
        dout = np.moveaxis(np.float32(dout), 1, 3)
        dx = np.zeros(x.size + 1, np.float32)
        np.add.at(dx, places, np.tensordot(dout, w, 1))
        dw = np.tensordot(dout, patches, ((0, 1, 2), (0, 1, 2)))
        return [dx[1:].reshape(x.shape), dw, dout.sum((0, 1, 2)).tolist()]

    return np.moveaxis(np.tensordot(patches, w, ((3, 4, 5), (1, 2, 3))) + b, 3, 1), backward


def conv2d_backward(dout, cache):
    return cache(dout)
