"""The bundled course as teaching: its keys agree with torch, and cannot be guessed."""

import re
from collections import Counter
from types import SimpleNamespace

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from quizzes.course import Course
from quizzes.folder import BUNDLED
from quizzes.quiz import Quiz

COURSE = Course.from_folder(BUNDLED / "cnn")
QUIZZES = {id: quiz for id, quiz in COURSE.questions.items() if isinstance(quiz, Quiz)}
SEEDS = range(8)


def of_type(*types):
    return [id for id, quiz in QUIZZES.items() if quiz.type in types]


def draw(id, seed):
    """The variant and its variables, with `code` for the Python that its statement shows."""
    quiz = QUIZZES[id]
    variant = quiz.draw(seed)
    code = re.findall(r"```python\n(.*?)```", variant.scope.fill(quiz.statement), re.DOTALL)
    return variant, SimpleNamespace(**variant.scope.variables, code="".join(code))


def run(code):
    names = {"torch": torch, "nn": nn}
    exec(code, names)
    return SimpleNamespace(**names)


def grid(values):
    return torch.atleast_2d(torch.tensor(values, dtype=torch.float64))[None, None]


def size_of(module):
    return sum(parameter.numel() for parameter in module.parameters())


def width_after(width, kernel, **settings):
    return nn.Conv1d(1, 1, kernel, **settings)(torch.ones(1, width)).shape[-1]


def field_and_jump(layers):
    """From the pixels that get a gradient. Pooling sums here, as a maximum hides its losers."""
    out = row = torch.ones(1, 1, 300, requires_grad=True)
    for layer in layers:
        kernel, stride, dilation = (
            value if isinstance(value, int) else value[0]
            for value in (layer.kernel_size, layer.stride, layer.dilation)
        )
        out = F.conv1d(out, torch.ones(1, 1, kernel), stride=stride, dilation=dilation)
    first, second = (
        torch.autograd.grad(out[0, 0, i], row, retain_graph=True)[0].flatten().nonzero()
        for i in (0, 1)
    )
    return int(first.max() - first.min() + 1), int(second.min() - first.min())


def gradients(x, w, g):
    x, w = x.requires_grad_(), w.requires_grad_()
    return torch.autograd.grad(F.conv2d(x, w), (x, w), g)


def flattened_features(v):
    network = eval(v.code.replace("Linear(___,", "LazyLinear("))
    network(torch.ones(1, 3, v.side, v.side))
    return network[-1].in_features


def multiplications(v):
    layer = eval(v.code)
    return layer(torch.ones(v.c, v.side, v.side)).numel() * layer.weight[0].numel()


def widest_mlp(v):
    def size(units):
        return size_of(nn.Sequential(nn.Linear(v.side**2, units), nn.Linear(units, 10)))

    return next(units for units in range(1, 1000) if size(units + 1) > v.budget)


def two_channels(v):
    x, w = (torch.cat([grid(a), grid(b)], dim=1) for a, b in [(v.x0, v.x1), (v.w0, v.w1)])
    return F.conv2d(x, w, grid(v.b).flatten())


def normalised(v):
    gamma, beta = grid(v.gamma).flatten(), grid(v.beta).flatten()
    return F.batch_norm(grid(v.x), None, None, gamma, beta, training=True, eps=1e-12)


def dropped(v):
    torch.manual_seed(0)
    return grid(v.x) * grid(v.keep) * F.dropout(grid([1] * 200), v.p).max()


KEYS = {
    "average-pool-by-hand": lambda v: F.avg_pool2d(grid(v.x), 2),
    "batch-norm-by-hand": normalised,
    "batch-norm-parameters": lambda v: size_of(nn.BatchNorm2d(v.c)),
    "conv-output-shape": lambda v: run(v.code).y.shape,
    "conv-output-size": lambda v: width_after(v.n, v.k, stride=v.s, padding=v.p),
    "conv-parameter-count": lambda v: size_of(eval(v.code)),
    "conv-weight-shape": lambda v: run(v.code).layer.weight.shape,
    "cross-entropy-value": lambda v: F.cross_entropy(
        torch.tensor([v.cat, v.dog, v.fox]).log(), torch.tensor(1)
    ),
    "dense-layer-parameters": lambda v: size_of(nn.Linear(3 * v.side**2, v.units)),
    "dilated-output-size": lambda v: width_after(v.n, v.k, stride=v.s, padding=v.p, dilation=v.d),
    "dropout-by-hand": dropped,
    "edge-feature-map": lambda v: F.conv2d(grid(v.x), grid(v.w)),
    "feature-map-by-hand": lambda v: F.conv2d(grid(v.x), grid(v.w)),
    "filter-weight-count": lambda v: nn.Conv2d(3, 1, v.k).weight.numel(),
    "flattened-features": flattened_features,
    "grouped-weight-shape": lambda v: run(v.code).layer.weight.shape,
    "im2col-shape": lambda v: (
        F.unfold(torch.ones(v.n, v.c, v.side, v.side), v.k).mT.flatten(0, 1).shape
    ),
    "input-gradient": lambda v: gradients(grid([0] * 5), grid(v.w), grid(v.g))[0],
    "kernel-gradient": lambda v: gradients(grid(v.x), grid([0] * 3), grid(v.g))[1],
    "lp-pool-value": lambda v: F.lp_pool2d(grid(v.x), 2, 2),
    "matched-mlp": widest_mlp,
    "max-pool-by-hand": lambda v: F.max_pool2d(grid(v.x), 2),
    "multiplication-count": multiplications,
    "output-channel-count": lambda v: len(nn.Conv2d(v.c, v.filters, v.k)(torch.ones(v.c, 9, 9))),
    "pool-output-shape": lambda v: run(v.code).y.shape,
    "relu-by-hand": lambda v: F.conv2d(grid(v.x), grid(v.w), grid(v.b).flatten()).relu(),
    "same-padding": lambda v: next(p for p in range(9) if width_after(v.n, v.k, padding=p) == v.n),
    "softmax-by-hand": lambda v: grid([v.a, v.b, v.c]).softmax(-1),
    "stacked-kernels-field": lambda v: field_and_jump([nn.Conv2d(1, 1, v.k)] * v.layers)[0],
    "strided-map-by-hand": lambda v: F.conv2d(grid(v.x), grid(v.w), stride=2, padding=1),
    "two-channels-by-hand": two_channels,
    "untrained-loss": lambda v: F.cross_entropy(
        torch.ones(v.n, v.classes), torch.zeros(v.n, dtype=torch.long)
    ),
}


def two_blocks():
    first, second = nn.Conv2d(1, 16, 3, padding=1), nn.Conv2d(16, 32, 3, padding=1)
    return [first, nn.MaxPool2d(2), second, nn.MaxPool2d(2)]


NETWORKS = {
    "conv-stack-trace": lambda v: [
        nn.Conv2d(3, v.first, v.k),
        nn.Conv2d(v.first, v.second, 3, stride=2, padding=1),
        nn.Conv2d(v.second, v.third, 1),
    ],
    "network-trace": lambda v: [
        nn.Conv2d(3, v.first, v.k, stride=2, padding=v.k // 2),
        nn.MaxPool2d(2),
        nn.Conv2d(v.first, v.second, 3),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(0),
        nn.Linear(v.second, v.classes),
    ],
    "receptive-field-trace": lambda v: [
        nn.Conv2d(3, 8, v.k, stride=v.s),
        nn.MaxPool2d(v.window, stride=2),
        nn.Conv2d(8, 16, 3, dilation=v.d),
        nn.Conv2d(16, 16, v.last, stride=2),
    ],
    "separable-trace": lambda v: [
        nn.Conv2d(v.c, v.c, v.k, padding="same", groups=v.c),
        nn.Conv2d(v.c, v.filters, 1),
    ],
    "small-cnn-trace": lambda v: [*two_blocks(), nn.Flatten(0), nn.Linear(1568, 10)],
    "two-blocks-field-trace": lambda v: two_blocks(),
}


def typed(value):
    if isinstance(value, torch.Tensor):
        rows = value.reshape(-1, value.shape[-1] if value.dim() else 1).tolist()
        return "\n".join("\t".join(f"{cell:.6g}" for cell in row) for row in rows)
    return str(value)


def score(variant, text):
    return variant.mark(variant.read_text(text)).score


@pytest.mark.parametrize("id", of_type("number", "shape", "tensor"))
def test_what_torch_computes_gets_full_marks(id):
    for seed in SEEDS:
        variant, variables = draw(id, seed)
        assert score(variant, typed(KEYS[id](variables))) == 1, seed


@pytest.mark.parametrize("id", of_type("trace"))
def test_a_trace_of_the_same_network_in_torch_gets_full_marks(id):
    for seed in SEEDS:
        variant, variables = draw(id, seed)
        layers, x, lines = NETWORKS[id](variables), torch.ones(variant.rows[0].before.shape), []
        for depth, layer in enumerate(layers, 1):
            x = layer(x)
            by_field = "receptive_field" in variant.ask
            cells = field_and_jump(layers[:depth]) if by_field else (tuple(x.shape), size_of(layer))
            lines.append("; ".join(map(str, cells)))
        mark = variant.mark(variant.read_text("\n".join(lines)))
        assert (mark.score, mark.carried) == (1, []), seed


def test_small_cnn_has_the_figures_that_the_lessons_quote():
    def column(id, name):
        return [row.key[name] for row in QUIZZES[id].draw(0).rows]

    assert column("small-cnn-trace", "parameters") == [160, 0, 4640, 0, 0, 15690]
    assert (1568,) in column("small-cnn-trace", "shape")
    assert column("two-blocks-field-trace", "receptive_field") == [3, 4, 8, 10]
    assert column("two-blocks-field-trace", "jump") == [1, 2, 2, 4]


def test_padding_never_wins_a_maximum():
    variant, variables = draw("padded-max-pool", 0)
    corner = nn.MaxPool2d(3, padding=1)(torch.full((1, 6, 6), -float(variables.v)))[0, 0, 0]
    assert variant.verdicts.key().replace("−", "-") == typed(corner)


def test_max_pooling_alone_keeps_a_network_from_being_affine():
    torch.manual_seed(0)
    blocks, (a, b) = nn.Sequential(*two_blocks()), torch.randn(2, 1, 28, 28)
    affine = torch.allclose(blocks((a + b) / 2), (blocks(a) + blocks(b)) / 2, atol=1e-3)
    assert QUIZZES["small-cnn-without-relu"].draw(0).verdicts.key() == ("Yes" if affine else "No")


def test_every_question_is_placed_in_a_lesson():
    placed = [id for lesson in COURSE.outline.lessons.values() for id in lesson.question_ids]
    assert sorted(placed) == sorted(COURSE.questions)


@pytest.mark.parametrize("id", of_type("number", "shape", "tensor"))
def test_a_computed_question_varies_and_knows_its_slips(id):
    quiz = QUIZZES[id]
    assert len({quiz.draw(seed).typed_key() for seed in range(30)}) >= 4
    assert quiz.settings.slips
    assert quiz.explanation.formulas


def test_the_length_of_an_option_does_not_give_the_key_away():
    ranks = Counter()
    for id in of_type("choice", "concept"):
        variant = QUIZZES[id].draw(0)
        options = variant.reasons if variant.name == "concept" else variant.options
        if len(options.right) == 1:
            key, lengths = len(options.key()), sorted(map(len, options.texts))
            ranks["longest" if key == lengths[-1] else "shortest" if key == lengths[0] else ""] += 1
    assert max(ranks["longest"], ranks["shortest"]) <= ranks.total() / 3, ranks


def test_neither_yes_nor_no_is_a_safe_guess():
    keys = Counter(QUIZZES[id].draw(0).verdicts.key() for id in of_type("concept"))
    assert 0.5 <= keys["Yes"] / keys["No"] <= 2, keys
