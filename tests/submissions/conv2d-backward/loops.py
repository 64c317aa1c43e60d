import numpy as np


def conv2d_forward(x, w, b, stride=1, padding=0):
    xp = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    kh, kw = w.shape[2:]
    size = (xp.shape[2] - kh) // stride + 1, (xp.shape[3] - kw) // stride + 1
    out = np.zeros((len(x), len(w), *size))
    for n, k, i, j in np.ndindex(out.shape):
        out[n, k, i, j] = np.vdot(xp[n, :, i * stride :, j * stride :][:, :kh, :kw], w[k]) + b[k]
    return out, {"xp": xp, "w": w, "s": stride, "p": padding}


def conv2d_backward(dout, cache):
    xp, w, s, p = cache["xp"], cache["w"], cache["s"], cache["p"]
    dxp, dw, db = np.zeros_like(xp), np.zeros_like(w), np.zeros(len(w))
    for n, k, i, j in np.ndindex(dout.shape):
        top, left = i * s, j * s
        patch = np.s_[n, :, top : top + w.shape[2], left : left + w.shape[3]]
        dxp[patch] += dout[n, k, i, j] * w[k]
        dw[k] += dout[n, k, i, j] * xp[patch]
        db[k] += dout[n, k, i, j]
    dx = dxp[:, :, p:-p, p:-p] if p else dxp
    return dx, dw, db
