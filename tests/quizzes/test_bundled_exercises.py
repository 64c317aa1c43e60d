"""The bundled NumPy exercises: their solutions against torch, and their checks on other code."""

import functools
import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn, tensor

from grader.exercise import Exercise
from grader.job import Job
from grader.judge import Judge
from tests import submissions

QUESTIONS = submissions.BUNDLED / "questions"

# For each exercise: a right submission, then edits of it as (mistake to be named, old, new, …).
WRONG = {
    "output-size": (
        "formula",
        ("padding-counted-once", "2 * padding", "padding"),
        ("not-rounded-down", "math.floor", "math.ceil"),
        ("missing-plus-one", "stride) + 1", "stride)"),
        ("no-error-when-too-small", "out < 1", "False"),
        (None, "math.floor", "int"),
        (None, "/ stride) + 1", "/ (stride + 1))"),
    ),
    "parameter-count": (
        "products",
        ("ignores-groups", " / groups", ""),
        ("always-counts-bias", "if bias", "if True"),
        ("kernel-taken-as-square", "kernel[1]", "kernel[0]"),
        (None, "+= out_features", "+= in_features"),
    ),
    "cross-correlation": (
        "loops",
        ("flipped-kernel", "kernel[u, v]", "kernel[-1 - u, -1 - v]"),
        ("last-product-only", "+=", "="),
        ("size-off-by-one", " + 1", ""),
        ("integer-output", "(rows, columns))", "(rows, columns), image.dtype)"),
        (None, "range(kw)", "range(kh)"),
    ),
    "dilated-grouped-conv2d": (
        "loops",
        ("filters-interleaved", "k // (filters // groups)", "k % groups"),
        ("first-group-only", "k // (filters // groups)", "0"),
        ("ignores-dilation", ":tall:dilation, :wide:dilation", ":kh, :kw"),
        ("span-is-dilation-times-kernel", "(kh - 1) + 1", "kh", "(kw - 1) + 1", "kw"),
    ),
    "avg-lp-pool2d": (
        "loops",
        ("divides-by-the-side", "size**2", "size"),
        ("lp-takes-the-mean", "np.sum", "np.mean"),
        ("lp-missing-root", "(1 / p)", "1 / p"),
        ("padding-not-counted", "size**2", "np.count_nonzero(patch)"),
    ),
    "activations": (
        "numpy-calls",
        ("softplus-overflows", "np.logaddexp(0, x)", "np.log1p(np.exp(x))"),
        ("changes-the-input", "min=0", "min=0, out=x"),
        ("ignores-slope", "slope * x", "x / 100"),
        ("tanh-overflows", "2 * sigmoid(2 * x) - 1", "np.sinh(x) / np.cosh(x)"),
    ),
    "softmax-cross-entropy": (
        "shifted",
        ("sums-the-losses", "np.mean", "np.sum"),
        ("overflows", " - np.max(logits, axis=1, keepdims=True)", ""),
        ("maximum-of-the-whole-batch", "(logits, axis=1, keepdims=True)", "(logits)"),
        ("missing-keepdims", ", keepdims=True", ""),
        ("log-of-zero", "np.mean(losses)", "-np.log(softmax(logits)[picked]).mean()"),
        (None, "np.mean(losses)", "-np.log(softmax(logits)[picked] + 1e-12).mean()"),
    ),
    "dropout": (
        "mask",
        ("keeps-with-probability-p", "> p", "< p"),
        ("no-rescaling", " / (1 - p)", ""),
        ("same-mask-every-call", "default_rng()", "default_rng(42)"),
        ("drops-in-evaluation", "not training", "False"),
        (
            "drops-a-fixed-number",
            "uniform(size=x.shape) > p",
            "permutation(x.size).reshape(x.shape) >= int(p * x.size)",
        ),
        (None, "uniform", "normal"),
        (None, "x.shape", "x.shape[:2] + (1,) * (x.ndim - 2)"),
    ),
    "receptive-field": (
        "forwards",
        ("stride-applied-too-early", "d * step", "d * step * s"),
        ("ignores-dilation", " * d", ""),
        ("layers-in-reverse", "in layers", "in reversed(layers)"),
        ("previous-stride-only", "step *= s", "step = s"),
    ),
    "conv2d-backward": (
        "loops",
        ("dx-overwritten", "dxp[patch] +=", "dxp[patch] ="),
        ("dx-empty-at-padding-zero", " if p else dxp", ""),
        ("dx-keeps-padding", "return dx,", "return dxp,"),
        ("ignores-stride", "i * s, j * s", "i, j"),
        (None, "p:-p, p:-p", ": -2 * p, : -2 * p"),
        (None, '"w": w', '"w": globals().update(last=w)', 'cache["w"]', "last"),
    ),
    "batch-norm": (
        "new-arrays",
        ("biased-running-variance", ", ddof=1", ""),
        ("normalises-with-unbiased-variance", "values.var(0)", "values.var(0, ddof=1)"),
        ("state-not-updated", "    if training:", "    state = {}\n    if training:"),
        ("eps-outside-the-root", "np.sqrt(var + eps)", "(np.sqrt(var) + eps)"),
        (None, "var + eps", "var + 1e-5"),
    ),
    "fast-conv2d": (
        "im2col-by-loop",
        ("reshape-without-transpose", "transpose(0, 3, 1, 2)", "reshape(n, k, rows, columns)"),
        ("patch-order-unlike-filter", "patch.reshape", "patch.transpose(0, 2, 3, 1).reshape"),
        ("channels-last", ".transpose(0, 3, 1, 2)", ""),
    ),
}

# Every function that an exercise asks for gives this answer, whatever its arguments.
EMPTY_ANSWERS = ["first", "0 * np.asarray(first)", "np.nan * np.asarray(first)", "1"]


@pytest.fixture(scope="module")
def judge():
    with Judge() as judge:
        yield judge


@functools.cache
def exercise(name):
    return Exercise.from_folder(QUESTIONS / name)


def mark(judge, name, source, seed=0, mode="submit"):
    return judge.mark(Job(exercise(name), exercise(name).submission_of(source), seed, mode))


@pytest.mark.parametrize(
    ("name", "style"), [(name, style) for name in WRONG for style in submissions.right(name)]
)
def test_a_right_submission_gets_full_marks(judge, name, style):
    for mode in ("run", "submit"):
        verdict = mark(judge, name, submissions.right(name)[style], mode=mode)
        assert verdict.score == 1, verdict.feedback


@pytest.mark.parametrize(
    ("name", "mistake", "changes"),
    [
        (name, mistake, changes)
        for name, (_, *edits) in WRONG.items()
        for mistake, *changes in edits
    ],
)
def test_a_wrong_submission_loses_marks_under_the_right_name(judge, name, mistake, changes):
    source = submissions.right(name)[WRONG[name][0]]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    verdict = mark(judge, name, source)
    assert verdict.score < 1
    assert verdict.mistake == mistake, verdict.feedback


@pytest.mark.parametrize("answer", EMPTY_ANSWERS)
@pytest.mark.parametrize("name", WRONG)
def test_an_empty_answer_earns_nothing(judge, name, answer):
    source = f"import numpy as np\ndef __getattr__(_): return lambda first, *a, **k: {answer}"
    verdict = mark(judge, name, source)
    assert verdict.score == 0
    assert not any("does not define" in check.message for check in verdict.checks)


def test_a_loop_over_every_output_is_right_but_too_slow(judge):
    verdict = mark(judge, "fast-conv2d", submissions.right("conv2d")["four-loops"])
    assert [check.passed for check in verdict.checks] == [True, True, False]


def test_a_loop_over_images_and_pixels_is_too_slow_though_it_takes_all_filters_at_once(judge):
    source = """
import numpy as np
def conv2d(x, w, b, stride=1, padding=0):
    x = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    windows = np.lib.stride_tricks.sliding_window_view(x, w.shape[2:], axis=(2, 3))
    windows = windows[:, :, ::stride, ::stride]
    out = np.zeros((len(x), len(w), *windows.shape[2:4]))
    for n, i, j in np.ndindex(len(x), *out.shape[2:]):
        out[n, :, i, j] = np.sum(windows[n, :, i, j] * w, axis=(1, 2, 3)) + b
    return out
"""
    verdict = mark(judge, "fast-conv2d", source)
    assert [check.passed for check in verdict.checks] == [True, True, False]


def solution(name):
    return SimpleNamespace(**runpy.run_path(str(QUESTIONS / name / "solution.py")))


def draws(count=40):
    return map(np.random.default_rng, range(count))


def assert_same(got, expected):
    torch.testing.assert_close(torch.as_tensor(np.array(got)), expected.detach())


def random_layer(rng, groups=1):
    n, c, k, kh, kw = rng.integers(1, 4, 5)
    x = rng.normal(size=(n, c * groups, *rng.integers(7, 12, 2)))
    options = {"stride": int(rng.integers(1, 4)), "padding": int(rng.integers(3))}
    return (x, rng.normal(size=(k * groups, c, kh, kw)), rng.normal(size=k * groups)), options


def test_output_size_agrees_with_torch():
    output_size = solution("output-size").output_size
    for rng in draws(300):
        size, kernel, *layer = rng.integers([1, 1, 1, 0, 1], [16, 6, 5, 4, 4]).tolist()
        try:
            out = F.conv1d(torch.ones(1, 1, size), torch.ones(1, 1, kernel), None, *layer)
        except RuntimeError:
            with pytest.raises(ValueError, match="does not fit"):
                output_size(size, kernel, *layer)
        else:
            assert output_size(size, kernel, *layer) == out.shape[-1]


def test_parameter_counts_agree_with_torch():
    ours = solution("parameter-count")
    for rng in draws():
        c, k, kh, kw, groups = rng.integers(1, 6, 5).tolist()
        sizes, bias = (c * groups, k * groups, (kh, kw)), bool(rng.integers(2))
        for count, layer in (
            (
                ours.conv_parameters(*sizes, groups, bias),
                nn.Conv2d(*sizes, groups=groups, bias=bias),
            ),
            (ours.linear_parameters(c, k, bias), nn.Linear(c, k, bias)),
        ):
            assert count == sum(parameter.numel() for parameter in layer.parameters())


def test_cross_correlation_agrees_with_torch():
    cross_correlate = solution("cross-correlation").cross_correlate
    for rng in draws():
        (x, w, _), _ = random_layer(rng)
        expected = F.conv2d(tensor(x[:1, :1]), tensor(w[:1, :1]))[0, 0]
        assert_same(cross_correlate(x[0, 0], w[0, 0]), expected)


def test_dilated_grouped_convolution_agrees_with_torch():
    conv2d = solution("dilated-grouped-conv2d").conv2d
    for rng in draws():
        dilation, groups = rng.integers(1, 4, 2).tolist()
        layer, options = random_layer(rng, groups)
        options |= {"dilation": dilation, "groups": groups}
        assert_same(conv2d(*layer, **options), F.conv2d(*map(tensor, layer), **options))


def test_fast_convolution_agrees_with_torch():
    conv2d = solution("fast-conv2d").conv2d
    for layer, options in map(random_layer, draws()):
        assert_same(conv2d(*layer, **options), F.conv2d(*map(tensor, layer), **options))


def test_the_backward_pass_agrees_with_torch():
    ours = solution("conv2d-backward")
    starter = runpy.run_path(str(QUESTIONS / "conv2d-backward" / "starter.py"))
    for rng in draws():
        layer, options = random_layer(rng)
        leaves = [tensor(part, requires_grad=True) for part in layer]
        expected = F.conv2d(*leaves, **options)
        out, cache = ours.conv2d_forward(*layer, **options)
        assert_same(out, expected)
        assert_same(starter["conv2d_forward"](*layer, **options)[0], expected)
        dout = rng.normal(size=out.shape)
        expected.backward(tensor(dout))
        for gradient, leaf in zip(ours.conv2d_backward(dout, cache), leaves, strict=True):
            assert_same(gradient, leaf.grad)


def test_pooling_agrees_with_torch():
    ours = solution("avg-lp-pool2d")
    for rng in draws():
        (x, _, _), _ = random_layer(rng)
        size, stride = rng.integers(1, 6, 2).tolist()
        window = size, stride, int(rng.integers(size // 2 + 1))
        assert_same(ours.avg_pool2d(x, *window), F.avg_pool2d(tensor(x), *window))
        for values, p in ((x, 2), (x, 4), (abs(x), 1), (abs(x), 1.5), (abs(x), 3)):
            expected = F.lp_pool2d(tensor(values), p, size, stride)
            assert_same(ours.lp_pool2d(values, p, size, stride), expected)


@pytest.mark.parametrize("name", ["relu", "leaky_relu", "sigmoid", "tanh", "softplus"])
def test_activations_agree_with_torch(name):
    x = np.random.default_rng(0).uniform(-1, 1, (50, 4)) * [1, 10, 100, 1000]
    assert_same(getattr(solution("activations"), name)(x), getattr(F, name)(tensor(x)))


def test_softmax_and_cross_entropy_agree_with_torch():
    ours = solution("softmax-cross-entropy")
    for rng in draws():
        n, classes = rng.integers(1, 8, 2)
        logits = rng.uniform(-1, 1, (n, classes)) * rng.choice([1, 20, 2000])
        labels = rng.integers(classes, size=n)
        assert_same(ours.softmax(logits), tensor(logits).softmax(1))
        expected = F.cross_entropy(tensor(logits), tensor(labels))
        assert_same(ours.cross_entropy(logits, labels), expected)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("p", [0.0, 0.2, 0.7])
def test_dropout_agrees_with_torch(p, training):
    np.random.seed(0)
    torch.manual_seed(0)
    x = np.full(100_000, 3.0)
    got, expected = solution("dropout").dropout(x, p, training), F.dropout(tensor(x), p, training)
    assert_same(np.unique(got), expected.unique())
    assert np.mean(got == 0) == pytest.approx(np.mean(expected.numpy() == 0), abs=0.01)


def test_receptive_fields_agree_with_torchs_gradients():
    ours = solution("receptive-field")
    for rng in draws():
        layers = rng.integers(1, 4, (rng.integers(1, 5), 3)).tolist()
        out = image = torch.ones(1, 1, 400, requires_grad=True)
        for kernel, stride, dilation in layers:
            out = F.conv1d(out, torch.ones(1, 1, kernel), stride=stride, dilation=dilation)
        first, second = (
            torch.autograd.grad(out[0, 0, i], image, retain_graph=True)[0].flatten().nonzero()
            for i in (0, 1)
        )
        assert ours.receptive_field(layers) == first.max() - first.min() + 1
        assert ours.effective_stride(layers) == second.min() - first.min()


def test_batch_norm_agrees_with_torch():
    batch_norm = solution("batch-norm").batch_norm
    for rng in draws():
        (x, _, _), _ = random_layer(rng)
        gamma, beta, mean, var = rng.uniform(0.5, 2, (4, x.shape[1]))
        state, running = {"running_mean": mean, "running_var": var}, (tensor(mean), tensor(var))
        for training in (True, True, False):
            options = training, rng.uniform(), rng.uniform()
            expected = F.batch_norm(tensor(x), *running, tensor(gamma), tensor(beta), *options)
            assert_same(batch_norm(x, gamma, beta, state, *options), expected)
            assert_same(list(state.values()), torch.stack(running))
