"""One step of gradient descent, as every network that reads the screen takes it."""

import torch

from .muon import Muon

WARM_UP_STEPS = 100


class Learner:
    """Muon for the inner convolutions, where it needs far fewer pictures than Adam, and Adam for the rest."""

    def __init__(self, network: torch.nn.Module, top_pace: float = 1.0) -> None:
        self._network, self._top_pace = network, top_pace
        inner, others = [], []
        for name, parameter in network.named_parameters():
            (inner if name.endswith(".conv.weight") and parameter.requires_grad else others).append(parameter)
        self._optimisers = Muon(inner, lr=0.01, weight_decay=0.03), torch.optim.AdamW(others, lr=0.004, weight_decay=0)

    def learn(self, loss: torch.Tensor, step: int, share_done: float) -> None:
        """The learning rate rises over the first steps, holds, and then falls nearly to nothing."""
        pace = self._top_pace * min(1, step / WARM_UP_STEPS) * min(1, 0.02 + 1.6 * (1 - share_done))
        self._network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 10)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()


def fastest_precision(pixels: torch.Tensor) -> torch.autocast:
    """bfloat16 halves the time on a processor that has it, and multiplies it on one that has not."""
    return torch.autocast("cpu", enabled=pixels.is_cpu and bool(torch.cpu.get_capabilities().get("avx512_bf16")))
