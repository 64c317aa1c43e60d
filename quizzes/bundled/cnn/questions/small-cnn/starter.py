import torch
from torch import nn


class SmallCNN(nn.Module):
    def __init__(self):
        super().__init__()

    def forward(self, images):
        """images: (N, 1, 28, 28). Returns logits of shape (N, 10)."""
        raise NotImplementedError
