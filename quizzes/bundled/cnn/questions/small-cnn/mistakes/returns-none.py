"""`forward` returns `None`. It needs to end with `return` and the logits."""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return None
