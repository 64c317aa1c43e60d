"""Your network has no ReLU. Put one after each convolution."""

import solution
from torch import nn


class SmallCNN(solution.SmallCNN):
    def __init__(self):
        super().__init__()
        self.features[1] = self.features[4] = nn.Identity()
