"""There is a ReLU after the last layer. Logits must be free to go negative, so nothing follows the
linear layer.
"""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return super().forward(images).relu()
