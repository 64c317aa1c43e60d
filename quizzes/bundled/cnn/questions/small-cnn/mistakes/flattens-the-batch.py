"""The batch axis is flattened along with the features. Keep it, with `x.flatten(1)` or
`nn.Flatten()`.
"""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return self.classifier(self.features(images).flatten())
