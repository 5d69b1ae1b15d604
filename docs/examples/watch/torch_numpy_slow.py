"""Clips each frame in NumPy."""

import torch

from common import Run

frame = (torch.linspace(0, 1, 1 << 22, device="cuda") * 1.01).clamp(max=1)
frame.mean().item()
run = Run(200)
for _ in range(run.iterations):
    frame = frame * 1.01
    on_host = frame.cpu().numpy()
    on_host[-1000:] = on_host[-1000:].clip(max=1)
    frame = torch.from_numpy(on_host).cuda()  # Finding: round-trip
run.finish(frame.mean().item())
