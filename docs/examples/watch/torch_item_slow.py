"""Fetches the loss in each iteration."""

import torch

from common import Run

weights = torch.linspace(0, 1, 1 << 24, device="cuda")
total = (weights * 0.999 + 0.001).mean().item() * 0
run = Run(2000)
for step in range(run.iterations):
    rate = sum(1 / (step + k) for k in range(1000, 2000)) / 1000
    weights = weights * (1 - rate) + rate
    total += weights.mean().item()  # Finding: needless-wait
run.finish(float(total))
