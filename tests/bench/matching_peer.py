"""The time of a step of flow matching in JAX: three SiLU layers of 64, batches of 256, clipped Adam, all in one scan.

    python matching_peer.py
"""
import json
import time
from itertools import pairwise

import jax
import jax.numpy as jnp
import optax

STEPS, BATCH, SIZES = 5000, 256, (3, 64, 64, 64, 2)
ROWS = jax.random.uniform(jax.random.key(1), (16_000, 2), minval=-2, maxval=2)
ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.adam(optax.cosine_decay_schedule(0.01, STEPS)))


def loss(layers, key):
    for_rows, for_noise, for_depth = jax.random.split(key, 3)
    rows = jax.random.choice(for_rows, ROWS, (BATCH,))
    line = jax.random.normal(for_noise, rows.shape) - rows
    depth = jax.random.uniform(for_depth, (BATCH, 1))
    values = jnp.hstack([rows + depth * line, depth])
    for i, (matrix, offset) in enumerate(layers):
        values = (jax.nn.silu(values) if i else values) @ matrix + offset
    return jnp.mean(jnp.square(values - line))


@jax.jit
def fit(layers):
    def descend(state, key):
        change, memory = ADAM.update(jax.grad(loss)(state[0], key), state[1])
        return (optax.apply_updates(state[0], change), memory), None

    return jax.lax.scan(descend, (layers, ADAM.init(layers)), jax.random.split(jax.random.key(2), STEPS))[0][0]


first = [(jax.random.normal(jax.random.key(i), shape) / shape[0] ** 0.5, jnp.zeros(shape[1])) for i, shape in enumerate(pairwise(SIZES))]
jax.block_until_ready(fit(first))
start = time.perf_counter()
jax.block_until_ready(fit(first))
print(json.dumps({"ms": 1000 * (time.perf_counter() - start) / STEPS}))
