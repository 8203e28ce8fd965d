"""The two networks. Both take (pictures, height, width, 3) BGR bytes."""

import torch
from torch import nn

from castviewer.faces.built_in_embedder import NETWORK_SIZE, SIDE


def _convolution(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False), nn.BatchNorm2d(after))


def _layer(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(_convolution(before, after, stride, size), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(_layer(width, width), _convolution(width, width))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return torch.relu(features + 0.5 * self.change(features))


class Detector(nn.Module):
    """Sides must be multiples of 16. Each cell of 8 by 8 pixels gets the numbers that `scenes.scene` describes."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 32, 2), _layer(32, 64, 2), _layer(64, 64))
        self.coarse = nn.Sequential(
            _layer(64, 96, 2), _Residual(96), _convolution(96, 64, size=1), nn.Upsample(scale_factor=2)
        )
        last = nn.Conv2d(64, 16, 1)
        nn.init.constant_(last.bias[:1], -4)  # few cells hold a face
        self.head = nn.Sequential(nn.ReLU(), _layer(64, 64), last)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        fine = self.fine(torch.log(pixels.permute(0, 3, 1, 2).float() + 12) - 4.3)
        return self.head(fine + self.coarse(fine)).permute(0, 2, 3, 1)


class Embedder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(_layer(3, 32, 2, 4), _layer(32, 64, 2), _layer(64, 64)),
            *(_layer(64, 96, 2), _Residual(96), _layer(96, 128, 2), _Residual(128)),
            *(nn.Flatten(), nn.Linear(128 * (SIDE // 16) ** 2, NETWORK_SIZE, bias=False), nn.BatchNorm1d(NETWORK_SIZE)),
        )

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """Exposure and contrast are taken out first, as measured on the face."""
        light, face = pixels.permute(0, 3, 1, 2).float() + 2, slice(SIDE // 4, 3 * SIDE // 4)
        light = torch.sqrt(light / light[..., face, face].mean((1, 2, 3), keepdim=True)) - 1
        spread = light[..., face, face].mean(1, keepdim=True).square().mean((2, 3), keepdim=True).sqrt()
        return self.layers(light / (spread + 0.08))
