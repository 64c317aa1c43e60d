"""The functions that authors compute keys with, against torch."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional

from quizzes.variants import grids, layers
from quizzes.variants.dice import Dice
from quizzes.variants.functions import FUNCTIONS


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


def agree(shape, layer, module):
    try:
        expected = tuple(module(torch.zeros(shape)).shape)
    except RuntimeError:
        with pytest.raises(ValueError):
            layers.output_shape(shape, layer())
        return
    assert layers.output_shape(shape, layer()) == expected
    assert layers.parameters(shape, layer()) == sum(p.numel() for p in module.parameters())


@settings(max_examples=300)
@given(pairs(1, 14), pairs(1, 5), pairs(1, 4), pairs(0, 3), pairs(1, 3), pairs(1, 3), st.data())
def test_convolution(size, kernel, stride, padding, dilation, widths, data):
    groups, bias = data.draw(st.integers(1, 3)), data.draw(st.booleans())
    inputs, outputs = (groups * width for width in widths)
    settings = (kernel, stride, padding, dilation, groups, bias)
    shape = (*data.draw(st.sampled_from([(), (2,)])), inputs, *size)
    agree(shape, lambda: layers.conv(outputs, *settings), nn.Conv2d(inputs, outputs, *settings))


@settings(max_examples=500)
@given(pairs(1, 14), pairs(1, 5), st.none() | pairs(1, 4), pairs(0, 2), pairs(1, 3), st.booleans())
def test_pooling(size, kernel, stride, padding, dilation, ceil_mode):
    agree(
        (2, 3, *size),
        lambda: layers.max_pool(kernel, stride, padding, dilation, ceil_mode),
        nn.MaxPool2d(kernel, stride, padding, dilation, ceil_mode=ceil_mode),
    )
    agree(
        (2, 3, *size),
        lambda: layers.avg_pool(kernel, stride, padding, ceil_mode),
        nn.AvgPool2d(kernel, stride, padding, ceil_mode),
    )


def test_a_whole_network():
    ours = [layers.conv(6, 3), *(FUNCTIONS[f]() for f in ("batch_norm", "relu", "global_avg_pool"))]
    ours += [FUNCTIONS["flatten"](), layers.linear(5), FUNCTIONS["batch_norm"]()]
    theirs = nn.Sequential(
        nn.Conv2d(3, 6, 3), nn.BatchNorm2d(6), nn.ReLU(), nn.AdaptiveAvgPool2d(1)
    )
    theirs += nn.Sequential(nn.Flatten(), nn.Linear(6, 5), nn.BatchNorm1d(5))
    for depth in range(1, len(ours) + 1):
        shape = (2, 3, 9, 8)
        assert layers.output_shape(shape, *ours[:depth]) == theirs[:depth](torch.ones(shape)).shape
        count = sum(p.numel() for p in theirs[:depth].parameters())
        assert layers.parameters(shape, *ours[:depth]) == count


@given(
    st.lists(
        st.tuples(st.integers(1, 4), st.integers(1, 3), st.integers(0, 2), st.integers(1, 3)),
        min_size=1,
        max_size=4,
    )
)
def test_the_receptive_field_is_the_span_of_the_gradient(stack):
    x = y = torch.ones(1, 1, 2000, requires_grad=True)
    for kernel, stride, padding, dilation in stack:
        y = functional.conv1d(y, torch.ones(1, 1, kernel), None, stride, padding, dilation)
    here, beside = (
        torch.autograd.grad(y[0, 0, y.shape[2] // 2 + i], x, retain_graph=True)[0][0, 0].nonzero()
        for i in (0, 1)
    )
    ours = [layers.conv(1, *layer) for layer in stack]
    assert layers.receptive_field(*ours) == here.max() - here.min() + 1
    assert layers.jump(*ours) == beside.min() - here.min()


@given(st.integers(), pairs(5, 8), pairs(2, 3), pairs(1, 3), pairs(0, 1), pairs(1, 2))
def test_grids(seed, size, window, stride, padding, dilation):
    x, w = Dice(seed).random_grid(*size, -9, 3), Dice(seed, "w").random_grid(*window, -3, 3)
    tx, tw = (torch.tensor([[grid]], dtype=torch.float64) for grid in (x, w))
    for ours, theirs in [
        (
            grids.correlate(x, w, stride, padding, dilation, bias=2),
            functional.conv2d(tx, tw, None, stride, padding, dilation) + 2,
        ),
        (
            grids.window_max(x, window, stride, padding),
            functional.max_pool2d(tx, window, stride, padding),
        ),
        (
            grids.window_mean(x, window, stride, padding),
            functional.avg_pool2d(tx, window, stride, padding),
        ),
        (grids.pad(x, 2), functional.pad(tx, (2, 2, 2, 2))),
        (grids.flip(x), tx.flip(2, 3)),
        (grids.transpose(x), tx.mT),
        (grids.rectify(x), tx.relu()),
        (grids.crop(x, 1, 2, 3, 2), tx[..., 1:4, 2:4]),
    ]:
        torch.testing.assert_close(torch.tensor([[ours]], dtype=torch.float64), theirs)
