"""Your convolutions have no bias. Leave `bias` at its default, which is `True`."""

import solution


class SmallCNN(solution.SmallCNN):
    def __init__(self):
        super().__init__()
        self.features[0].bias = self.features[3].bias = None
