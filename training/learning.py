"""Gradient descent. Muon, for the inner layers, needs far fewer steps than Adam."""

from collections.abc import Callable, Iterator

import torch
from torch import nn

from training.chance import Chance

_RATE, _LATER_RATE, _DECAY = 4e-3, 1.2e-3, 0.08


def learning(network: nn.Module, loss: Callable[..., torch.Tensor], steps: int, is_fresh: bool) -> Iterator[float]:
    """Takes the steps, giving each one's loss."""
    network.to(memory_format=torch.channels_last)
    kernels = [each for each in network.parameters() if each.ndim == 4 and each.shape[1] > 3 and len(each) > 16]
    others = [each for each in network.parameters() if all(each is not kernel for kernel in kernels)]
    matrices = [_as_matrix(kernel.detach()) for kernel in kernels]
    optimisers = [
        torch.optim.Muon(matrices, weight_decay=_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=_DECAY / 4, fused=True),
    ]
    now, rate = Chance(steps), _RATE if is_fresh else _LATER_RATE
    for step in range(steps):
        network.zero_grad()
        (error := loss(network, now=now)).backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / steps)
            optimiser.step()
        yield error.item()


def _as_matrix(kernel: torch.Tensor) -> torch.Tensor:
    """The same memory, since Muon takes only matrices."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
