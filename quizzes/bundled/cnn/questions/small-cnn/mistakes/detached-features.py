"""No gradient reaches your convolutions, so they would never learn. Look for `.detach()`, `.data`,
`.numpy()` or `torch.no_grad()` in `forward`.
"""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return self.classifier(self.features(images).flatten(1).detach())
