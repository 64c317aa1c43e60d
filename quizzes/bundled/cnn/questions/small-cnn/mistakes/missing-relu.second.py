"""The second convolution has no ReLU after it. Each of the two needs one."""

import solution
from torch import nn


class SmallCNN(solution.SmallCNN):
    def __init__(self):
        super().__init__()
        self.features[4] = nn.Identity()
