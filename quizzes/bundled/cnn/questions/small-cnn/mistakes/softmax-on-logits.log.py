"""Your network ends in a log-softmax. That goes with `nn.NLLLoss`; this one should return the
logits as they are.
"""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return super().forward(images).log_softmax(dim=1)
