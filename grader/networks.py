"""For a tests.py in the torch runtime: mark a network by what it does under the judge's weights."""

from collections import defaultdict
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
    lacking, spare = run_on(model, _load, list(weights), sample)
    if lacking:
        comparison = compare.Comparison("your network", [lacking, spare], None)
        compare.recorded.append(comparison)
        instead = f" It has {_listed(spare)} instead." if spare else ""
        compare.fail(comparison, "type", f"has no parameter of shape {_listed(lacking)}.{instead}")


def gradients(model: Any, x: Tensor, upstream: Tensor, weights: Sequence[Tensor]) -> Any:
    """The gradients of `sum(model(x) * upstream)`: for `x`, then for each of the loaded weights."""
    return run_on(model, _differentiate, x, upstream, [tuple(weight.shape) for weight in weights])


def _listed(shapes: Any) -> str:
    return ", ".join(str(tuple(shape)[:8]) for shape in shapes[:8])


# These run beside the model, where the student's code can change them. So what they say about a
# network can only fail a check; passing takes outputs that are right.


def _load(
    model: nn.Module, weights: list[Tensor], sample: Tensor | None
) -> tuple[list[Shape], list[Shape]]:
    """The shapes of the weights that found no parameter, and of the parameters left over."""
    if sample is not None and any(map(nn.parameter.is_lazy, model.parameters())):
        model(sample)
    unused = _by_shape(model)
    lacking = []
    with torch.no_grad():
        for weight in weights:
            if fitting := unused[tuple(weight.shape)]:
                fitting.pop(0).copy_(weight)
            else:
                lacking.append(tuple(weight.shape))
    return lacking, sorted(shape for shape, left in unused.items() if left)


def _differentiate(model: nn.Module, x: Tensor, upstream: Tensor, shapes: list[Shape]) -> Any:
    unused = _by_shape(model)
    inputs = [x.detach().requires_grad_(), *(unused[shape].pop(0) for shape in shapes)]
    total = (model(inputs[0]) * upstream).sum()
    tracked = [tensor for tensor in inputs if tensor.requires_grad and total.requires_grad]
    found = iter(torch.autograd.grad(total, tracked, materialize_grads=True) if tracked else ())
    # What is frozen or detached would not learn, which is what a gradient of zero says.
    return [next(found) if tracked and t.requires_grad else torch.zeros_like(t) for t in inputs]


def _by_shape(model: nn.Module) -> defaultdict[Shape, list[Tensor]]:
    parameters: defaultdict[Shape, list[Tensor]] = defaultdict(list)
    for parameter in model.parameters():
        parameters[tuple(parameter.shape)].append(parameter)
    return parameters
