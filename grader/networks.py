"""For a tests.py in the torch runtime: mark a network by what it does under the judge's weights."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from grader.cells.checker import compare
from grader.cells.checker.programs import run_on

Shape = tuple[int, ...]


def load_weights(model: Any, weights: Sequence[Tensor], sample: Tensor) -> None:
    """Copy each weight into the first free parameter of its shape, whatever that is called.

    "First" goes by the order of use on `sample`, an input, and not of declaration. Lazy layers
    get their shapes. The check fails if a weight has no place; other parameters stay as they are.
    """
    lacking, spare = run_on(model, _load, list(weights), sample)
    if lacking:
        comparison = compare.Comparison("your network", [lacking, spare], None)
        compare.recorded.append(comparison)
        instead = f" It has {_listed(spare)} instead." if spare else ""
        compare.fail(comparison, "type", f"has no parameter of shape {_listed(lacking)}.{instead}")


def gradients(model: Any, x: Tensor, upstream: Tensor) -> Any:
    """The gradients of `sum(model(x) * upstream)`: for `x`, then for each loaded weight."""
    return run_on(model, _differentiate, x, upstream)


def _listed(shapes: Any) -> str:
    return ", ".join(str(tuple(shape)[:8]) for shape in shapes[:8])


# These run beside the model, where the student's code can change them. So what they say about a
# network can only fail a check; passing takes outputs that are right.

_LOADED = "_tensorgrade_loaded"


def _load(
    model: nn.Module, weights: list[Tensor], sample: Tensor
) -> tuple[list[Shape], list[Shape]]:
    """The shapes of the weights that found no parameter, and of the parameters left over."""
    free: defaultdict[Shape, list[Tensor]] = defaultdict(list)
    for parameter in _in_order(model, sample):
        free[tuple(parameter.shape)].append(parameter)
    loaded = vars(model)[_LOADED] = []
    lacking = []
    with torch.no_grad():
        for weight in weights:
            if fitting := free[tuple(weight.shape)]:
                loaded.append(fitting.pop(0).copy_(weight))
            else:
                lacking.append(tuple(weight.shape))
    return lacking, sorted(shape for shape, left in free.items() if left)


def _in_order(model: nn.Module, sample: Tensor) -> list[nn.Parameter]:
    parameters = list(model.parameters())
    lazy = any(map(nn.parameter.is_lazy, parameters))
    if not lazy and len({p.shape for p in parameters}) == len(parameters):
        return parameters
    modes = {module: module.training for module in model.modules()}
    # In evaluation mode, so that running statistics do not move.
    with _Uses() as uses:
        model.eval()(sample.clone())
    for module, training in modes.items():
        module.training = training
    return sorted(model.parameters(), key=lambda p: uses.order.get(id(p), len(uses.order)))


class _Uses(TorchFunctionMode):
    """Notes the order in which parameters first go into a computation."""

    def __init__(self) -> None:
        self.order: dict[int, int] = {}

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        # F.layer_norm and its kin hand on their keyword arguments in the order of their signatures.
        for argument in (*args, *(kwargs or {}).values()):
            if isinstance(argument, nn.Parameter) and isinstance(result, Tensor):
                self.order.setdefault(id(argument), len(self.order))
        return result


@torch.enable_grad()
def _differentiate(model: nn.Module, x: Tensor, upstream: Tensor) -> Any:
    inputs = [x.detach().requires_grad_(), *vars(model).get(_LOADED, ())]
    total = (model(inputs[0]) * upstream).sum()
    tracked = [tensor for tensor in inputs if tensor.requires_grad and total.requires_grad]
    found = iter(torch.autograd.grad(total, tracked, materialize_grads=True) if tracked else ())
    # What is frozen or detached would not learn, which is what a gradient of zero says.
    return [next(found) if tracked and t.requires_grad else torch.zeros_like(t) for t in inputs]
