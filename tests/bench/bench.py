"""Times Odescope beside its peers in one run, and prints the tables of docs/performance.md.

    python bench.py BUILD_DIR ENVIRONMENTS_DIR [PART ...]

The parts are workloads, shapes, images, dynamics, features, memory, files and window; all of them by default.
"""
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import textbook

BUILD, ENVIRONMENTS = Path(sys.argv[1]), Path(sys.argv[2])
HERE = Path(__file__).parent
WORKLOADS = HERE.parent / "workloads"
SCRATCH = tempfile.TemporaryDirectory()
OUT = Path(SCRATCH.name)


def settings(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def measure(*words):
    """Returns the command's output, its seconds and its peak memory in MB."""
    began = time.perf_counter()
    with (OUT / "stdout").open("w+") as output:
        process = subprocess.Popen([BUILD / "odescope", *map(str, words)], stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        assert status == 0, words
        output.seek(0)
        return output.read(1000), seconds, usage.ru_maxrss / 1024


def ours(source, *options):
    """The median of three runs."""
    runs = [json.loads(measure("train", source, "--out", OUT / "run", "--force", *options)[0]) for _ in range(3)]
    return {**runs[0], "ms": statistics.median(1000 * run["train_seconds"] / run["steps"] for run in runs)}


def python(environment, script, *words):
    # These two make a current OpenBLAS pick an old kernel.
    variables = {key: value for key, value in os.environ.items() if key not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    return json.loads(subprocess.check_output([ENVIRONMENTS / environment / "bin" / "python", HERE / script, *words], env=variables, stderr=subprocess.DEVNULL))


def peers(model, adaptive):
    return {peer: python("diffrax" if peer == "diffrax" else "peers", "peers.py", model, peer)
            for peer in ["torchdiffeq"] + (["jax-odeint", "diffrax"] if adaptive else ["jax-scan", "jax-unrolled"])}


def row(*cells, header=False):
    print("| " + " | ".join(map(str, cells)) + " |" + ("\n" + "|---" * len(cells) + "|" if header else ""), flush=True)


def compare(title, jobs):
    row(title, "Odescope, ms", "Fastest peer, ms", "Speed-up", "Other peers, ms", "Loss", "Peer's loss", header=True)
    ratios = []
    for name, model, adaptive in jobs:
        (best, fastest), *others = sorted(peers(model, adaptive).items(), key=lambda item: item[1]["ms"])
        own = ours(model)
        ratios.append(fastest["ms"] / own["ms"])
        row(name, f"{own['ms']:.3g}", f"{fastest['ms']:.3g} ({best})", f"{ratios[-1]:.1f}×",
            ", ".join(f"{result['ms']:.3g} ({peer})" for peer, result in others), f"{own['loss']:.3g}", f"{fastest['loss']:.3g}")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}×")


def workloads():
    compare("Workload", [(folder.name, folder / "model.safetensors", b'dopri5' in (folder / "model.safetensors").read_bytes())
                         for folder in sorted(WORKLOADS.iterdir())])


def write_rings(path, rows, columns=2):
    generator = random.Random(0)
    with path.open("w") as file:
        file.write(",".join(f"x{i}" for i in range(columns)) + ",label\n")
        for _ in range(rows):
            point = [generator.gauss(0, 1.2) for _ in range(columns)]
            file.write(",".join(f"{value:.6f}" for value in point) + f",{int(point[0] ** 2 + point[1] ** 2 > 2)}\n")
    return path


def shapes():
    def jobs():
        for hidden, activation, batch, method, steps in [
                ([19], "tanh", 30, "rk4", 400), ([45, 23], "silu", 333, "dopri5", 100), ([27, 27, 27], "elu", 1000, "rk4", 60),
                ([50, 50, 50, 50], "relu", 500, "rk4", 40), ([37, 37], "softplus", 30000, "rk4", 4), ([150, 131], "tanh", 700, "rk4", 15)]:
            name = f"{'×'.join(map(str, hidden))} {activation}, batch {batch}, {method}"
            measure("train", write_rings(OUT / "shape.csv", batch), "--out", OUT / "first", "--force", *settings(
                f"model.field.hidden={hidden}", f"model.field.activation={activation}", f"solver.method={method}", "training.steps=0",
                f"training.batch={batch}", "training.schedule=constant", "training.clip=0", "training.learning_rate=0.003",
                "data.standardize=false", "data.test_fraction=0"))
            measure("export", OUT / "first/model.safetensors", "--out", OUT / "shape.safetensors", *settings(f"training.steps={steps}"))
            yield name, OUT / "shape.safetensors", method == "dopri5"

    compare("Shape", jobs())


def images():
    def train(*assignments):
        output, _, megabytes = measure("train", "fashion-input-layer", "--out", OUT / "run", "--force", *settings("training.steps=8", "data.samples=140", *assignments))
        result = json.loads(output)
        return 1000 * result["train_seconds"] / result["steps"], result["nfe"], megabytes

    turns = [(python("peers", "image_peer.py", "25")["ms"], *train("training.steps=25", "data.samples=70000")) for _ in range(3)]
    peer, ms, nfe, megabytes = map(statistics.median, zip(*turns))
    row("Images", "ms a step", "Speed-up", "NFE", "Peak MB", header=True)
    row("PyTorch and torchdiffeq", f"{peer:.0f}", "", 16, "")
    row("`fashion-input-layer`", f"{ms:.0f}", f"{peer / ms:.1f}×", f"{nfe:.0f}", f"{megabytes:.0f}")
    adaptive = ("solver.method=dopri5", "solver.rtol=1e-3", "solver.atol=1e-3")
    for name, *assignments in [
            ("… adjoint", "training.gradient=adjoint"),
            ("… dopri5 per sample", *adaptive), ("… dopri5 per batch", *adaptive, "solver.control=batch"),
            ("… Galerkin, 5 terms", "model.depth_variance.kind=galerkin"), ("… batch 640", "training.batch=640", "training.steps=2", "data.samples=750")]:
        ms, nfe, megabytes = train(*assignments)
        row(name, f"{ms:.0f}", "", f"{nfe:.0f}", f"{megabytes:.0f}")


def dynamics():
    def score(path, true):
        return statistics.mean(1 - statistics.mean((a - b) ** 2 for a, b in zip(ours, theirs)) / statistics.pvariance(theirs)
                               for ours, theirs in zip(zip(*path), zip(*true)))

    (folder := OUT / "records").mkdir()
    records = dict(textbook.write_records(folder))
    peer = python("peers", "dynamics_peer.py", folder)
    own = {}
    for file in records:
        seconds = measure("train", file, "--out", OUT / "run", "--force", *settings("data.test_fraction=0"))[1]
        measure("predict", OUT / "run/model.safetensors", file.with_suffix(".true"))
        own[file.stem] = {"seconds": seconds, "path": [[float(cell) for cell in line.split(",")[:-1]] for line in (OUT / "stdout").read_text().split()[1:]]}
    row(f"{len(records)} textbook systems", "R² > 0.9", "R² > 0.99", "Mean seconds", "Missed", header=True)
    for name, results in (("JAX, multiple shooting", peer), ("Odescope, the whole command", own)):
        scores = {file.stem: score(results[file.stem]["path"], true) for file, true in records.items()}
        row(name, *(sum(value > bound for value in scores.values()) for bound in (0.9, 0.99)),
            f"{statistics.mean(result['seconds'] for result in results.values()):.2f}", ", ".join(key for key, value in scores.items() if not value > 0.9))

    print()
    row("`dynamics-pendulum`", "`train`, seconds", "Peak MB", header=True)
    for series, rows in ((1, 10_000), (1, 100_000), (1, 1_000_000), (100, 100), (1000, 100), (10_000, 100)):
        _, seconds, megabytes = measure("train", "dynamics-pendulum", "--out", OUT / "run", "--force", *settings(
            f"data.starts={series}", f"data.samples={rows}", f"data.duration={rows / 5}", 'data.equations=["x\'\' = -sin(x)", "x\'(0) = -0.5..0.5"]'))
        row(f"{series:,} × {rows:,} rows", f"{seconds:.1f}", f"{megabytes:.0f}")


def generation():
    def train(*words):
        seconds = measure("train", *words, "--out", OUT / "run", "--force")[1]
        return seconds, json.loads((OUT / "stdout").read_text())

    def samples(count, *options):
        seconds = measure("sample", OUT / "run/model.safetensors", "--count", count, *options)[1]
        return seconds, [[float(cell) for cell in line.split(",")] for line in (OUT / "stdout").read_text().split()[1:]]

    def dark(points):
        return f"{100 * statistics.mean(max(abs(x), abs(y)) < 2 and (x // 1 + y // 1) % 2 == 0 for x, y in points):.1f} %"

    row("Checkerboard", "`train`, seconds", "A step, ms", "On dark squares", "With two Euler steps", "NFE", "A million samples, seconds", header=True)
    for name in ("matching-checkerboard", "matching-optimal"):
        seconds, result = train(name)
        row(f"`{name}`", f"{seconds:.1f}", f"{1000 * result['train_seconds'] / result['steps']:.3f}", dark(samples(50_000)[1]),
            dark(samples(50_000, *settings("solver.method=euler", "solver.steps=2"))[1]), f"{result['nfe']:.0f}", f"{samples(1_000_000)[0]:.1f}")
    row("JAX, the same field and batch", "", f"{python('peers', 'matching_peer.py')['ms']:.3f}", "", "", "", "")

    # Three Gaussians so far apart that the entropy is that of the weights plus that of one of them.
    weights, draw = (0.5, 0.3, 0.2), random.Random(0)
    points = [[draw.gauss(4 * (d % 3 == mode), 0.5) for d in range(6)] for mode in draw.choices(range(3), weights, k=10_000)]
    (OUT / "mixture.csv").write_text("x0,x1,x2,x3,x4,x5\n" + "".join(",".join(map(str, point)) + "\n" for point in points))
    entropy = 3 * math.log(2 * math.pi * math.e * 0.25) - sum(weight * math.log(weight) for weight in weights)
    print()
    row("Density", "`train`, seconds", "Held-out loss", "Shares of the modes", header=True)
    seconds, result = train(OUT / "mixture.csv", *settings("training.objective=flow_matching"))
    modes = [max(range(3), key=lambda d: point[d] + point[d + 3]) for point in samples(20_000)[1]]
    row(f"Six dimensions, entropy {entropy:.2f}, flow matching", f"{seconds:.1f}", f"{result['test_loss']:.2f}", ", ".join(f"{modes.count(mode) / len(modes):.2f}" for mode in range(3)))
    for objective in ("likelihood", "flow_matching"):
        (OUT / "spirals.json").write_text(json.dumps({"task": "density", "data": {"generator": "spirals"}, "training": {"objective": objective}}))
        seconds, result = train(OUT / "spirals.json")
        row(f"Two spirals, `{objective}`", f"{seconds:.1f}", f"{result['test_loss']:.2f}", "")


def features():
    row("Feature", "Batch 128, ms", "Batch 1,280, ms", "NFE", header=True)
    for name, preset, *options in [
            ("zero augmentation", "annuli-zero"), ("… adjoint", "annuli-zero", *settings("training.gradient=adjoint")),
            ("… batch control", "annuli-zero", *settings("solver.control=batch")), ("… AVX2 kernels", "annuli-zero", "--simd", "AVX2"),
            ("… SSE4 kernels", "annuli-zero", "--simd", "SSE4"), ("… portable kernels", "annuli-zero", "--simd", "SCALAR"),
            ("Galerkin, 5 terms, per sample", "spirals-galerkin"),
            ("adaptive depth", "annuli-adaptive-depth"), ("tracking", "tracking-circle"), ("density", "density-moons")]:
        small, large = (ours(preset, *options, *settings("data.samples=2000", "training.steps=150", f"training.batch={batch}")) for batch in (128, 1280))
        row(name, f"{small['ms']:.3g}", f"{large['ms']:.3g}", f"{large['nfe']:.0f}")


def memory():
    counts = (10, 100, 1000, 10000)
    row("Peak memory, MB", *(f"{count:,} steps" for count in counts), header=True)
    for gradient in ("adjoint", "backprop"):
        row(gradient, *(f"{measure('train', 'annuli-zero', '--out', OUT / 'run', '--force', *settings('solver.method=rk4', f'solver.steps={count}', 'training.steps=1', 'data.samples=160', f'training.gradient={gradient}'))[2]:.0f}"
                        for count in counts))


def files():
    measure("train", "annuli-plain", "--out", OUT / "annuli")
    model = OUT / "annuli/model.safetensors"
    measure("train", WORKLOADS / "annuli-dopri5/model.safetensors", "--out", OUT / "workload")
    million = write_rings(OUT / "million.csv", 1_000_000)
    wide = write_rings(OUT / "wide.csv", 520_000, 20)
    row("Command", "Seconds", "Peak MB", header=True)
    for name, *words in [
            ("`predict`, a million rows, `annuli-plain`", "predict", model, million),
            ("`predict`, a million rows, the workload `annuli-dopri5`", "predict", OUT / "workload/model.safetensors", million),
            (f"`train` with no steps, a table of {wide.stat().st_size / 1e6:.0f} MB", "train", wide, "--out", OUT / "run", "--force", *settings("training.steps=0")),
            ("`study`, five strategies × ten seeds", "study", "annuli-plain", "--seeds", 10, "--out", OUT / "study"),
            *[(f"`figure --view {view}`, {kind}", "figure", model, "--view", view, "--out", OUT / f"figure.{kind}")
              for view, kind in [("input", "png"), ("flow", "svg"), ("flow", "pdf"), ("flow", "gif"), ("space", "mp4")]],
            ("`export`, ONNX", "export", model, "--out", OUT / "model.onnx"),
            ("`export`, PyTorch", "export", model, "--out", OUT / "model.py")]:
        _, seconds, megabytes = measure(*words)
        row(name, f"{seconds:.2f}", f"{megabytes:.0f}")


def window():
    subprocess.run(["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", BUILD / "tests" / "window_bench"], check=True)


processor = next(line.split(":")[1].strip() for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name"))
print(f"{processor}, {len(os.sched_getaffinity(0))} cores")
for part in sys.argv[3:] or ["workloads", "shapes", "images", "dynamics", "generation", "features", "memory", "files", "window"]:
    print(flush=True)
    globals()[part]()
