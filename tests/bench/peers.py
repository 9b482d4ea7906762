"""Trains one workload in PyTorch, JAX or Diffrax, the way their users would, and prints its time a step.

    python peers.py MODEL.safetensors PEER

The workload is a model file, whose settings name the table beside it. Compilation is not timed.
"""
import json
import math
import sys
import time
from pathlib import Path

import numpy as np
from safetensors import safe_open

path, peer = Path(sys.argv[1]), sys.argv[2]
with safe_open(str(path), "np") as file:
    experiment = json.loads(file.metadata()["experiment"])
    first_weights = {name: file.get_tensor(name) for name in file.keys()}
model, solver, training = experiment["model"], experiment["solver"], experiment["training"]
variance = model.get("depth_variance", {"kind": "none"})
is_density = experiment["task"] == "density"
layers = len(model["field"]["hidden"]) + 1
rows = np.loadtxt(path.parent / experiment["data"]["file"], delimiter=",", skiprows=1, dtype=np.float32)
state_size = first_weights[f"field.{layers - 1}.bias"].shape[-1]
first_state = np.zeros((len(rows), state_size + is_density), np.float32)
first_state[:, :model["inputs"]] = rows[:, :model["inputs"]]
labels = rows[:, -1].astype(np.int64)


def field(xp, activation, weights, s, state):
    """For a density, the last column is the trace, found by carrying one tangent for each input."""
    h = state[..., :state_size]
    if variance["kind"] == "concat":
        h = xp.concatenate([h, xp.zeros_like(h[..., :1]) + s], -1)
    if variance["kind"] == "galerkin":
        index = xp.arange(variance["terms"])
        basis = xp.cos(math.pi * ((index + index % 2) * s - ((index > 0) & (index % 2 == 0)) / 2))
        weights = {name: xp.tensordot(basis, value, 1) for name, value in weights.items() if name.startswith("field")}
    tangents = []
    for layer in range(layers):
        matrix = weights[f"field.{layer}.weight"]
        if layer > 0:
            h = activation(h)
            tangents = [((1 - h * h) * tangent) @ matrix.T for tangent in tangents]
        elif is_density:
            assert model["field"]["activation"] == "tanh"
            tangents = [matrix[:, d] for d in range(state_size)]
        h = h @ matrix.T + weights[f"field.{layer}.bias"]
    return xp.concatenate([h, sum(t[..., d, None] for d, t in enumerate(tangents))], -1) if is_density else h


def objective(xp, log_softmax, weights, last):
    if is_density:
        return ((last[:, :-1] ** 2).sum(1) / 2 - last[:, -1]).mean() + state_size / 2 * math.log(2 * math.pi)
    return -log_softmax(last @ weights["output.0.weight"].T + weights["output.0.bias"], -1)[xp.arange(len(rows)), labels].mean()


def torch_stepper():
    import torch
    import torchdiffeq

    weights = {name: torch.nn.Parameter(torch.tensor(value)) for name, value in first_weights.items()}
    activation = getattr(torch.nn.functional, model["field"]["activation"])
    optimizer = torch.optim.Adam(weights.values(), training["learning_rate"])
    start, span = torch.tensor(first_state), torch.tensor([0.0, 1.0])
    control = {"options": {"step_size": 1 / solver["steps"]}} if solver["method"] == "rk4" else {"rtol": solver["rtol"], "atol": solver["atol"]}

    def step():
        optimizer.zero_grad()
        last = torchdiffeq.odeint(lambda s, z: field(torch, activation, weights, s, z), start, span, method=solver["method"], **control)[-1]
        loss = objective(torch, torch.log_softmax, weights, last)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def jax_stepper():
    import jax
    import jax.numpy as jnp
    import optax

    def f(s, z, weights):
        return field(jnp, getattr(jax.nn, model["field"]["activation"]), weights, s, z)

    def solve(weights, start):
        if peer == "jax-odeint":
            from jax.experimental.ode import odeint
            return odeint(lambda z, s, w: f(s, z, w), start, jnp.arange(2.0), weights, rtol=solver["rtol"], atol=solver["atol"])[1]
        if peer == "diffrax":
            import diffrax
            control = diffrax.PIDController(rtol=solver["rtol"], atol=solver["atol"])
            return diffrax.diffeqsolve(diffrax.ODETerm(f), diffrax.Dopri5(), 0.0, 1.0, None, start, weights, stepsize_controller=control, max_steps=64).ys[-1]
        h = 1 / solver["steps"]

        def rk4(z, s):
            k1 = f(s, z, weights)
            k2 = f(s + h / 2, z + h / 2 * k1, weights)
            k3 = f(s + h / 2, z + h / 2 * k2, weights)
            return z + h / 6 * (k1 + 2 * (k2 + k3) + f(s + h, z + h * k3, weights)), None

        return jax.lax.scan(rk4, start, jnp.arange(solver["steps"]) * h, unroll=peer == "jax-unrolled")[0]

    adam = optax.adam(training["learning_rate"])

    @jax.jit
    def update(weights, moments, start):
        loss, gradient = jax.value_and_grad(lambda w: objective(jnp, jax.nn.log_softmax, w, solve(w, start)))(weights)
        change, moments = adam.update(gradient, moments)
        return loss, optax.apply_updates(weights, change), moments

    start = jnp.asarray(first_state)
    carried = [jax.tree_util.tree_map(jnp.asarray, first_weights)]
    carried.append(adam.init(carried[0]))
    jax.block_until_ready(update(*carried, start))

    def step():
        loss, *carried[:] = update(*carried, start)
        return loss

    return step


step = torch_stepper() if peer == "torchdiffeq" else jax_stepper()
began = time.perf_counter()
for _ in range(training["steps"]):
    last_loss = step()
last_loss = float(last_loss)
print(json.dumps({"ms": 1000 * (time.perf_counter() - began) / training["steps"], "loss": last_loss}))
