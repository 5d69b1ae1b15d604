"""Uploads each batch from pinned memory."""

import torch

from common import Run

batch = torch.linspace(0, 1, 1 << 23).pin_memory()
total = batch.cuda().mean() * 0
run = Run(200)
for step in range(run.iterations):
    batch[step] += 1
    on_device = batch.cuda()
    total += on_device.mean()
run.finish(total.item())
