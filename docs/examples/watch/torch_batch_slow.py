"""Uploads each batch from ordinary memory."""

import torch

from common import Run

batch = torch.linspace(0, 1, 1 << 23)
total = batch.cuda().mean() * 0
run = Run(200)
for step in range(run.iterations):
    batch[step] += 1
    on_device = batch.cuda()  # Finding: pageable-copy
    total += on_device.mean()
run.finish(total.item())
