from torch import nn


def block(inputs, outputs):
    return [nn.Conv2d(inputs, outputs, 3, padding="same"), nn.MaxPool2d(2), nn.ReLU(inplace=True)]


class SmallCNN(nn.Sequential):
    def __init__(self):
        super().__init__(*block(1, 16), *block(16, 32), nn.Flatten(), nn.Linear(32 * 7 * 7, 10))
