"""Your network pools by averaging. This one keeps each window's largest value: use
`nn.MaxPool2d(2)`.
"""

import solution
from torch import nn


class SmallCNN(solution.SmallCNN):
    def __init__(self):
        super().__init__()
        self.features[2] = self.features[5] = nn.AvgPool2d(2)
