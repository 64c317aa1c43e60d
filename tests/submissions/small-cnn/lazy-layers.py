import torch
from torch import nn


class SmallCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.convolutions = nn.ModuleList(nn.LazyConv2d(k, 3, padding=1) for k in (16, 32))
        self.out = nn.LazyLinear(10)

    def forward(self, x):
        for convolution in self.convolutions:
            x = torch.max_pool2d(convolution(x).clamp(min=0), 2)
        return self.out(torch.flatten(x, 1))
