"""What a network trace can ask of each layer, and the slips that each invites."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from quizzes.variants.layers import Conv, Layer, Linear, Window
from quizzes.variants.values import Shape

ColumnName = Literal["shape", "parameters", "receptive_field", "jump"]
Value = int | Shape
# A slip's id, its explanation, and the value that it leads to.
Slips = Iterator[tuple[str, str, Value]]

CHANNELS_LAST = (
    "channels-last",
    "You put the channels last, which costs only this once. "
    "PyTorch puts them before height and width.",
)


@dataclass(frozen=True)
class Before:
    """What a layer receives."""

    shape: Shape
    receptive_field: int = 1
    jump: int = 1


def axes_slip(given: Shape, right: Shape) -> tuple[str, str]:
    """The id and explanation for a shape with an axis too many or too few."""
    batched = len(right) in (2, 4)
    if given[1:] == right and not batched:
        return "batch-added", "The input has no batch axis, and no layer adds one."
    if given == right[1:] and batched:
        return "batch-dropped", "The input has a batch axis, and every layer keeps it."
    if len(given) != len(right):
        return "", f"It has too {'many' if len(given) > len(right) else 'few'} axes."
    return "", ""


def _shape_slips(layer: Layer, before: Before) -> Slips:
    right = layer.shape(before.shape)
    if not isinstance(layer, Window):
        return
    axes = zip(before.shape[-2:], layer.kernel, layer.padding, layer.dilation, strict=True)
    room = [(size + 2 * pad - dilation * (k - 1) - 1, pad) for size, k, pad, dilation in axes]

    def sized(steps: Callable[[int, int, int], int]) -> Shape:
        sizes = (steps(*axis, stride) + 1 for axis, stride in zip(room, layer.stride, strict=True))
        return (*right[:-2], *sizes)

    once = sized(lambda free, pad, stride: (free - pad) // stride)
    yield "padding-once", "Padding is added on both sides, so it counts twice.", once
    unpadded = sized(lambda free, pad, stride: (free - 2 * pad) // stride)
    yield "padding-ignored", "The padding enlarges the input before the window moves.", unpadded
    unstrided = sized(lambda free, pad, stride: free)
    yield "stride-ignored", "The window moves by the stride, so it stops less often.", unstrided
    if not layer.ceil_mode:
        rounded = sized(lambda free, pad, stride: -(-free // stride))
        yield "rounded-up", "A window that would hang over the edge is dropped.", rounded


def _parameter_slips(layer: Layer, before: Before) -> Slips:
    if isinstance(layer, Conv | Linear):
        other = replace(layer, bias=not layer.bias).parameters(before.shape)
        if layer.bias:
            yield "bias-left-out", "Each filter or output has a bias too.", other
        else:
            yield "bias-counted", "This layer has no bias.", other
    if isinstance(layer, Conv):
        flat = replace(layer, groups=1).parameters((1, 1, 1))
        yield "one-channel", "A filter has weights for each channel that it reads.", flat


def _field_slips(layer: Layer, before: Before) -> Slips:
    near = layer.field(before.receptive_field, 1)
    yield "earlier-strides-ignored", "Earlier strides spread this window's taps apart.", near
    if not isinstance(layer, Window):
        return
    early = layer.field(before.receptive_field, layer.jump(before.jump))
    yield "own-stride-counted", "A layer's own stride widens only the fields after it.", early
    dense = replace(layer, dilation=(1, 1)).field(before.receptive_field, before.jump)
    yield "dilation-ignored", "Dilation spreads this window's taps apart.", dense
    whole = layer.field(before.receptive_field, before.jump) + before.jump
    yield "whole-kernel-added", "The window's first tap adds nothing to the field.", whole


def _jump_slips(layer: Layer, before: Before) -> Slips:
    stride = layer.jump(1)
    yield "own-stride-only", "The strides of all the earlier layers still count.", stride
    yield "strides-added", "Strides multiply. They do not add.", before.jump + stride


@dataclass(frozen=True)
class Column:
    title: str
    compute: Callable[[Layer, Before], Value]
    slips: Callable[[Layer, Before], Slips] = lambda *_: iter(())


COLUMNS: dict[ColumnName, Column] = {
    "shape": Column("Output shape", lambda layer, x: layer.shape(x.shape), _shape_slips),
    "parameters": Column(
        "Parameters", lambda layer, x: layer.parameters(x.shape), _parameter_slips
    ),
    "receptive_field": Column(
        "Receptive field", lambda layer, x: layer.field(x.receptive_field, x.jump), _field_slips
    ),
    "jump": Column("Jump", lambda layer, x: layer.jump(x.jump), _jump_slips),
}
