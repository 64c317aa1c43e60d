"""For a tests.py in the torch runtime: mark a network by what it does under the judge's weights."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from grader.cells.checker import compare
from grader.cells.checker.programs import run_on

Shape = tuple[int, ...]


def load_weights(model: Any, weights: Sequence[Tensor], sample: Tensor | None = None) -> None:
    """Copy each weight into the first unused parameter of its shape, whatever that is called.

    The check fails if one has no place to go. Parameters that are left over stay as they are.
    A network with lazy layers is first called on `sample`, which gives them their shapes.
    """
    shapes = [tuple(weight.shape) for weight in weights]
    found = run_on(model, _load, list(weights), sample)
    if found is not True:
        comparison = compare.Comparison("your network", found, shapes)
        compare.recorded.append(comparison)
        compare.fail(
            comparison,
            "type",
            f"should have parameters of the shapes {_listed(shapes)}, but it has {_listed(found)}.",
        )


def gradients(model: Any, x: Tensor, upstream: Tensor, weights: Sequence[Tensor]) -> Any:
    """The gradients of `sum(model(x) * upstream)`: for `x`, then for each of the loaded weights."""
    return run_on(model, _differentiate, x, upstream, [list(weight.shape) for weight in weights])


def _listed(shapes: Any) -> str:
    return ", ".join(str(tuple(shape)[:8]) for shape in shapes[:24]) or "none"


# These run beside the model, where the student's code can change them. So what they say about a
# network can only fail a check; passing takes outputs that are right.


def _load(model: nn.Module, weights: list[Tensor], sample: Tensor | None) -> bool | list[Shape]:
    if sample is not None and any(map(nn.parameter.is_lazy, model.parameters())):
        model(sample)
    places = _by_shape(model, [weight.shape for weight in weights])
    if places is None:
        return [tuple(parameter.shape) for parameter in model.parameters()]
    with torch.no_grad():
        for parameter, weight in zip(places, weights, strict=True):
            parameter.copy_(weight)
    return True


def _differentiate(model: nn.Module, x: Tensor, upstream: Tensor, shapes: list[Shape]) -> Any:
    inputs = [x.detach().requires_grad_(), *(_by_shape(model, shapes) or [])]
    total = (model(inputs[0]) * upstream).sum()
    tracked = [tensor for tensor in inputs if tensor.requires_grad and total.requires_grad]
    found = iter(torch.autograd.grad(total, tracked, materialize_grads=True) if tracked else ())
    # What is frozen or detached would not learn, which is what a gradient of zero says.
    return [next(found) if tracked and t.requires_grad else torch.zeros_like(t) for t in inputs]


def _by_shape(model: nn.Module, shapes: Sequence[Sequence[int]]) -> list[Tensor] | None:
    unused: dict[Shape, list[Tensor]] = {}
    for parameter in model.parameters():
        unused.setdefault(tuple(parameter.shape), []).append(parameter)
    try:
        return [unused[tuple(shape)].pop(0) for shape in shapes]
    except (KeyError, IndexError):
        return None
