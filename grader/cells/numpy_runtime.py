"""The `numpy` runtime's warm parent."""

from grader.cells.rehearsal import rehearse
from grader.cells.serve import serve

__all__ = ["serve", "warm_up"]

# A sum over neighbours, which goes through much of the NumPy that layers are written in.
_TESTS = """
from grader.checks import Window, assert_close, check

@check(cases=[{"gap": 1}, {"gap": 2}])
def sums(student, solution, rng, gap):
    x = rng.normal(size=(2, rng.size(1, 2), rng.size(3, 4), int(rng.integers(4, 6))))
    assert_close(student.f(x, gap=gap), solution.f(x, gap=gap), window=Window(x, 2, 1, gap))
"""
_SOLUTION = """
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

def f(x, gap):
    x = np.pad(x, [(0, 0), (0, 0), (gap, gap), (gap, gap)])
    windows = sliding_window_view(x, (2, 2), axis=(2, 3))
    return np.einsum("...uv,uv->...", windows, np.ones((2, 2)), optimize=gap > 1)
"""
_RIGHT = """
import math
import numpy as np

def f(x, gap=0):
    x = np.pad(x, ((0, 0), (0, 0), (gap, gap), (gap, gap)), mode="constant")
    out = np.zeros((*x.shape[:2], x.shape[2] - 1, x.shape[3] - 1), dtype=np.float32)
    for i, j in np.ndindex(out.shape[2:]):
        patch = x[:, :, i : i + 2, j : j + 2]
        out[:, :, i, j] += np.sum(patch * 1.0, axis=(2, 3))
    flat = patch.reshape(len(x), -1)
    np.maximum(flat @ flat.T, 0).max(axis=0), np.exp(flat).mean(), np.log(np.sqrt(1 + flat.var()))
    np.tensordot(flat, flat.transpose(1, 0), 1), np.stack([flat]), np.fft.irfft2(np.fft.rfft2(flat))
    print(flat, f"{math.pi:.2f}")
    return np.moveaxis(out, 0, 0)
"""


def warm_up() -> None:
    rehearse("numpy", _TESTS, _SOLUTION, _SOLUTION.replace("np.ones", "-np.ones"), _RIGHT)
