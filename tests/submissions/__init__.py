"""Submissions as students write them, for the tests and the benchmark.

The wrong ones are edits of a right one, written apart from the exercises' own known mistakes.
"""

from pathlib import Path

BUNDLED = Path(__file__).parents[2] / "quizzes" / "bundled" / "cnn"

_PAD = "    x = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))\n"
_START = "height, width = x.shape\n"
_SUM = "np.sum(patch * w[f]) + b[f]"
_ROWS = "(height + 2 * padding - kh) // stride"
_COLUMNS = "(width + 2 * padding - kw) // stride"

# For each exercise: the right submission to edit, then (expected mistake, old, new, old, new…).
_EDITS = {
    "conv2d": (
        "four-loops",
        ("flipped-kernel", "w[f])", "w[f, :, ::-1, ::-1])"),
        ("missing-bias", " + b[f]", ""),
        ("ignores-stride", "i * stride, j * stride", "i, j"),
        ("ignores-padding", _START, _START + "    padding = 0\n"),
        ("first-channel-only", "patch * w[f]", "patch[0] * w[f, 0]"),
        ("bias-per-weight", _SUM, "np.sum(patch * w[f] + b[f])"),
        ("first-image-only", "    return out", "        return out"),
        ("padding-fixed-at-one", _START, _START + "    padding = 1\n"),
        ("padding-fixed-at-same", _PAD, "    padding = (kh - 1) // 2\n" + _PAD),
        (
            "crashes-at-padding-zero",
            _PAD,
            "    p, x0 = padding, x\n"
            "    x = np.zeros((n, w.shape[1], height + 2 * p, width + 2 * p))\n"
            "    x[:, :, p:-p, p:-p] = x0\n",
        ),
        (
            "size-not-floored",
            *(_ROWS, f"round({_ROWS.replace('//', '/')})"),
            *(_COLUMNS, f"round({_COLUMNS.replace('//', '/')})"),
        ),
        ("float-size", "//", "/"),
        (
            "height-width-swapped",
            "(n, k, rows, columns)",
            "(n, k, columns, rows)",
            "f, i, j]",
            "f, j, i]",
        ),
        ("height-width-swapped", "rows =", "swap =", "columns =", "rows =", "swap =", "columns ="),
        ("ignores-stride", _START, _START + "    stride = 1\n"),
        ("returns-none", "    return out\n", ""),
        ("height-width-swapped", "height, width = x", "width, height = x"),
        ("padding-missing-or-misplaced", _PAD, ""),
        ("pads-every-axis", _PAD, "    x = np.pad(x, padding)\n"),
    ),
    "max-pool2d": (
        "loops",
        ("maximum-starts-at-zero", "-np.inf", "0"),
        ("ignores-stride", _START, _START + "    stride = size\n"),
        ("ignores-stride", "i * stride + u, j * stride + v", "i + u, j + v"),
        ("float-size", "//", "/"),
        (
            "pools-across-channels",
            "x[image, channel, i * stride + u, j * stride + v]",
            "x[image, :, i * stride + u, j * stride + v].max()",
        ),
        (
            "zero-padded",
            "stride):\n",
            "stride):\n"
            "    extra = [(0, (size - side) % stride) for side in x.shape[2:]]\n"
            "    x = np.pad(x, [(0, 0), (0, 0), *extra])\n",
        ),
    ),
    "small-cnn": (
        "named-layers",
        ("missing-relu", "F.relu", ""),
        ("average-pooling", "max_pool2d", "avg_pool2d"),
        ("softmax-on-logits", "-1))", "-1)).softmax(-1)"),
        ("missing-padding", ", padding=1", "", "1568", "800"),
        ("missing-bias", "padding=1", "padding=1, bias=False"),
        ("detached-features", "x.view", "x.data.view"),
    ),
}


def right(exercise):
    """Each style's name and source."""
    paths = sorted((Path(__file__).parent / exercise).glob("*.py"))
    return {path.stem: path.read_text() for path in paths}


def wrong(exercise):
    """Pairs of the mistake that should be named and the source."""
    style, *edits = _EDITS[exercise]
    pairs = []
    for mistake, *changes in edits:
        source = right(exercise)[style]
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in source, (mistake, old)
            source = source.replace(old, new)
        pairs.append((mistake, source))
    return pairs
