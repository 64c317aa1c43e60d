import pytest

from tests import submissions
from tests.grader.support import bundled, exercise, mark

CALL = exercise("@example\ndef it(student): student.f()", "def f(): pass", runtime="torch")


def test_an_ordinary_training_loop_works_as_written(judge):
    source = """
        import sys, torch
        from torch import nn
        from torch.utils.data import DataLoader, TensorDataset
        from tqdm import tqdm

        def f():
            x = torch.randn(64, 4)
            data = TensorDataset(x, (x[:, 0] > 0).long())
            options = {"persistent_workers": True, "prefetch_factor": 4}
            loader = DataLoader(data, 16, True, None, None, 2, **options)
            model = torch.compile(nn.Linear(4, 2))
            for kind in (torch.optim.SGD, torch.optim.AdamW, torch.optim.RMSprop):
                optimiser = kind(model.parameters(), lr=0.1)
                schedule = torch.optim.lr_scheduler.StepLR(optimiser, 10)
                for inputs, labels in tqdm(list(loader) * 5, disable=kind is not torch.optim.SGD):
                    optimiser.zero_grad()
                    nn.functional.cross_entropy(model(inputs), labels).backward()
                    optimiser.step()
                    schedule.step()
                optimiser.load_state_dict(optimiser.state_dict())
            torch.save(model.state_dict(), "best.pt")
            model.load_state_dict(torch.load("best.pt"))
            assert (model(x).argmax(1) == data.tensors[1]).float().mean() > 0.9
            assert "torch._dynamo.eval_frame" not in sys.modules, "the compiler was imported"
    """
    verdict = mark(judge, CALL, source, mode="run")
    assert verdict.score == 1, verdict
    assert "20/20" in verdict.checks[0].prints


@pytest.mark.parametrize(
    "use",
    ["torch._dynamo.config.suppress_errors = True", "from torch._dynamo.utils import counters"],
)
def test_the_rest_of_torchs_compiler_package_is_there_when_asked_for(judge, use):
    task = exercise(
        "@example\ndef it(student): student.f()",
        "def f(): pass",
        runtime="torch",
        limits={"seconds": 60},
    )
    verdict = mark(judge, task, f"import torch\ndef f():\n    {use}", mode="run")
    assert verdict.score == 1, verdict


def test_torchs_random_state_follows_the_seed(judge):
    source = "import torch\ndef f(): print(torch.rand(2))"
    one, again, other = (mark(judge, CALL, source, s, "run").checks[0].prints for s in (1, 1, 2))
    assert one == again != other


def test_running_out_of_memory_is_said_plainly(judge):
    verdict = mark(judge, CALL, "import torch\ndef f(): torch.ones(10**10)", mode="run")
    assert "1024 MB of memory" in verdict.feedback


def test_tensors_cross_as_tensors(judge):
    tests = """
        import torch
        @check
        def it(student):
            out = student.f(torch.ones(2, requires_grad=True), np.ones(1))
            assert isinstance(out, torch.Tensor)
            assert_close(out, [2.0, 2.0])
    """
    source = """
        import numpy as np
        def f(x, array):
            assert type(array) is np.ndarray
            (x * x).sum().backward()
            return x.grad.bfloat16()
    """
    assert mark(judge, exercise(tests, source, runtime="torch"), source).score == 1


BY_HAND = """import torch, torch.nn.functional as F
def conv(x, w):
    return (w.flatten(1) @ F.unfold(x, 2)).view(1, 1, 2, 2)"""
FORBIDDING = exercise(
    """
    import torch
    def it(student):
        x, w = torch.rand(1, 1, 3, 3), torch.rand(1, 1, 2, 2)
        assert_close(student.conv(x, w), torch.conv2d(x, w))
    shown, hidden = example(it), check(it)
    """,
    BY_HAND,
    runtime="torch",
    forbid=["F.conv2d"],
)


@pytest.mark.parametrize(
    "call",
    [
        "F.conv2d(x, w)",
        "torch.conv2d(x, w)",
        "torch.nn.Conv2d(1, 1, 2)(x)",
        "torch.ops.aten.conv2d.default(x, w)",
    ],
)
def test_a_forbidden_call_is_told_on_run_and_goes_to_review_on_submit(judge, call):
    source = BY_HAND.rpartition("return")[0] + f"return {call}"
    run, submit = (mark(judge, FORBIDDING, source, mode=mode) for mode in ("run", "submit"))
    assert "calls `F.conv2d`" in run.feedback
    assert (submit.status, submit.score, submit.place.line) == ("review", None, 3)


def test_naming_a_forbidden_call_is_not_making_it(judge):
    assert mark(judge, FORBIDDING, BY_HAND + "  # not F.conv2d").score == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self.head =", "self.spare = nn.Linear(1568, 10); self.head ="),
        ("class ", "import torch; torch.set_grad_enabled(False)\nclass "),
    ],
)
def test_leftovers_do_not_fail_a_right_network(judge, old, new):
    source = submissions.right("small-cnn")["named-layers"].replace(old, new)
    assert mark(judge, bundled("small-cnn"), source).score == 1


@pytest.mark.parametrize(
    "forward",
    [
        "self.beta + self.gamma * F.layer_norm(x, [4])",
        "F.layer_norm(x, [4], bias=self.beta, weight=self.gamma)",
    ],
)
def test_weights_of_one_shape_are_loaded_in_their_order_of_use(judge, forward):
    tests = """
        import torch
        from grader.networks import load_weights
        @check
        def it(student, rng):
            x, gamma, beta = torch.from_numpy(rng.normal(size=(3, 4))).float()
            load_weights(model := student.Norm(), [gamma, beta], x)
            assert fetch(model.training)
            assert_close(model(x), torch.layer_norm(x, [4], gamma, beta))
    """
    source = f"""
        import torch, torch.nn.functional as F
        class Norm(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.beta, self.gamma = (torch.nn.Parameter(torch.ones(4)) for _ in range(2))
            def forward(self, x):
                return {forward}
    """
    task = exercise(
        tests, "from torch.nn import LayerNorm\ndef Norm(): return LayerNorm(4)", runtime="torch"
    )
    assert mark(judge, task, source).score == 1
