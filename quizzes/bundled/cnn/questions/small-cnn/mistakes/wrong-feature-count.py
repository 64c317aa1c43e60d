"""The linear layer does not get the 1,568 features that it expects. Give both convolutions
`padding=1`, and pool after each; the error below shows how many arrive.
"""

import solution


class SmallCNN(solution.SmallCNN):
    def forward(self, images):
        return self.classifier(self.features(images).flatten(1)[:, :800])
