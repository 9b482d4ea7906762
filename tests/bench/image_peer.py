"""Trains the model of `fashion-input-layer` in PyTorch and torchdiffeq, and prints its time a step.

    python image_peer.py STEPS

The time does not depend on the pixels, so they are random. The first steps are not timed.
"""
import json
import sys
import time

import torch
from torch import nn
from torchdiffeq import odeint

WARM_UP, STEPS = 3, int(sys.argv[1])
torch.manual_seed(0)
conv = lambda inputs: nn.Conv2d(inputs, 16, kernel_size=3, padding="same", bias=False)
norm = lambda: nn.GroupNorm(16, 16)
nets = nn.ModuleDict({
    "input": conv(1),
    "field": nn.Sequential(norm(), conv(16), nn.Softplus(), conv(16), nn.Softplus(), norm(), nn.Conv2d(16, 16, 1)),
    "output": nn.Sequential(nn.Conv2d(16, 6, 1), nn.AdaptiveAvgPool2d(4), nn.Flatten(), nn.Linear(6 * 4 * 4, 10))})
optimizer = torch.optim.AdamW(nets.parameters(), lr=0.01, weight_decay=5e-4)

moments = []
for _ in range(WARM_UP + STEPS):
    x, label = torch.randn(64, 1, 28, 28), torch.randint(10, (64,))
    z = odeint(lambda _, state: nets["field"](state), nets["input"](x), torch.tensor([0.0, 1.0]), method="rk4", options={"step_size": 1 / 4})[1]
    optimizer.zero_grad()
    nn.functional.cross_entropy(nets["output"](z), label).backward()
    optimizer.step()
    moments.append(time.perf_counter())
print(json.dumps({"ms": 1000 * (moments[-1] - moments[WARM_UP - 1]) / STEPS}))
