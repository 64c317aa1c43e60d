"""Your network ends in a softmax. Return the logits as they are: `nn.CrossEntropyLoss` applies its
own softmax, and two in a row slow learning badly.
"""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return super().forward(images).softmax(dim=1)
