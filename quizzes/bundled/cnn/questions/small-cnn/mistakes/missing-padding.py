"""Without padding, each convolution takes 2 off the height and width, and only 32 × 5 × 5 features
are left. Give both `padding=1`, so that 32 × 7 × 7 reach the linear layer.
"""

import solution
from torch import nn


class SmallCNN(solution.SmallCNN):
    def __init__(self):
        super().__init__()
        self.features[0].padding = self.features[3].padding = (0, 0)
        self.classifier = nn.Linear(32 * 5 * 5, 10)
