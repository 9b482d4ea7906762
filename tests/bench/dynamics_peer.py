"""Multiple shooting with learned starts in JAX, on each record in a folder.

    python dynamics_peer.py FOLDER

Prints JSON with, for each NAME.csv, the seconds of training without compilation, and the path from the first row of
NAME.true over its times.
"""
import json
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

# Rows in a window, steps, learning rate, and the weight of the gaps between windows.
SCHEDULE = ((4, 1200, 0.01, 1.0), (8, 600, 0.003, 10.0), (26, 300, 0.0005, 30.0))


def slope(layers, z):
    for i, (matrix, offset) in enumerate(layers):
        z = (jnp.tanh(z) if i else z) @ matrix + offset
    return z


def follow(layers, start, gaps):
    """Two classical Runge-Kutta steps from each row to the next."""
    def to_next_row(z, gap):
        h = gap[..., None] / 2
        for _ in range(2):
            stages = [slope(layers, z)]
            for share in (0.5, 0.5, 1.0):
                stages.append(slope(layers, z + share * h * stages[-1]))
            z = z + h * (stages[0] + 2 * stages[1] + 2 * stages[2] + stages[3]) / 6
        return z, z
    return jax.lax.scan(to_next_row, start, gaps)[1]


@partial(jax.jit, static_argnames=("length", "steps"))
def stage(layers, states, t, x, length, steps, rate, stiffness):
    windows = jnp.minimum(jnp.arange(length + 1)[:, None] + jnp.arange(0, len(t) - 1, length), len(t) - 1)
    gaps = jnp.diff(t[windows], axis=0)
    adam = optax.chain(optax.clip_by_global_norm(1.0), optax.adam(optax.cosine_decay_schedule(rate, steps)))

    def cost(unknowns):
        starts, paths = unknowns[1], follow(*unknowns, gaps)
        off_data = jnp.sum((starts - x[windows[0]]) ** 2) + jnp.sum((paths - x[windows[1:]]) ** 2)
        return (off_data + stiffness * jnp.sum((paths[-1, :-1] - starts[1:]) ** 2)) / x.size

    def descend(_, carried):
        change, memory = adam.update(jax.grad(cost)(carried[0]), carried[1])
        return optax.apply_updates(carried[0], change), memory

    unknowns = (layers, states[windows[0]])
    layers, starts = jax.lax.fori_loop(0, steps, descend, (unknowns, adam.init(unknowns)))[0]
    return layers, states.at[windows[1:]].set(follow(layers, starts, gaps)).at[windows[0]].set(starts)


def fit(t, x):
    generator, sizes = np.random.default_rng(0), (x.shape[1], 32, 32, x.shape[1])
    layers = [(jnp.float32(generator.uniform(-1, 1, (a, b)) / a ** 0.5), jnp.float32(generator.uniform(-1, 1, b) / a ** 0.5))
              for a, b in pairwise(sizes)]
    states = x
    for settings in SCHEDULE:
        layers, states = stage(layers, states, t, x, *settings)
    return jax.block_until_ready(layers)


results, compiled = {}, set()
for file in sorted(Path(sys.argv[1]).glob("*.csv")):
    record, true = (np.loadtxt(path, delimiter=",", skiprows=1) for path in (file, file.with_suffix(".true")))
    mean, deviation, unit = record[:, 1:].mean(0), record[:, 1:].std(0), np.ptp(record[:, 0]) / 10
    data = jnp.float32(record[:, 0] / unit), jnp.float32((record[:, 1:] - mean) / deviation)
    if record.shape not in compiled:
        compiled.add(record.shape)
        fit(*data)
    began = time.perf_counter()
    net = fit(*data)
    seconds = time.perf_counter() - began
    path = follow(net, jnp.float32((true[0, 1:] - mean) / deviation), jnp.float32(np.diff(true[:, 0]) / unit))
    results[file.stem] = {"seconds": seconds, "path": [true[0, 1:].tolist(), *(np.asarray(path) * deviation + mean).tolist()]}
print(json.dumps(results))
