"""Checks what Odescope exports against onnxruntime, PyTorch, torchdiffeq and safetensors.

    python check_exports.py PATH/TO/odescope
"""
import csv
import importlib.util
import io
import json
import struct
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import safetensors.numpy
import torch
from safetensors import safe_open

PROGRAM = sys.argv[1]
CASES = sorted(path for path in (Path(__file__).parent.parent / "cases").iterdir() if path.is_dir())
SERIES_CASES = [path for path in CASES if path.name.startswith("dynamics")]
CASES = [path for path in CASES if path not in SERIES_CASES]
TOLERANCE = 1e-3
AWKWARD_NAMES = ['<b>&"', "=1+1", "50%_a", "猫", '"""; raise SystemExit # \\']
results = []


def odescope(*words):
    return subprocess.run([PROGRAM, *map(str, words)], check=True, capture_output=True, text=True).stdout


def check(name, error, bound):
    results.append(bool(error <= bound))
    print(f"{'ok  ' if results[-1] else 'FAIL'} {name}: {error:.2g}", flush=True)


def distance(actual, expected):
    return (np.abs(np.asarray(actual) - expected) / (1 + np.abs(expected))).max()


class Subject:
    """A model and a table, with settings changed as by --set."""

    def __init__(self, name, model, table, folder, *settings):
        self.name, self.model, self.table = " ".join([name, *settings]), model, table
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.options = [word for setting in settings for word in ("--set", setting)]
        with safe_open(str(model), "np") as file:
            self.task = json.loads(file.metadata()["experiment"])["task"]
        predicted = list(csv.DictReader(io.StringIO(odescope("predict", model, table, *self.options))))
        self.expected = np.array([[float(value) for key, value in row.items() if key[0] == "y"] for row in predicted])
        self.nfe = max(int(row["nfe"]) for row in predicted)

        odescope("export", model, "--out", self.folder / "exported.py", *self.options)
        spec = importlib.util.spec_from_file_location("exported", self.folder / "exported.py")
        self.module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        self.read(table)

    def read(self, table):
        rows = list(csv.DictReader(table.open(encoding="utf-8")))
        self.x = torch.tensor([[float(row[name] or "nan") for name in self.module.COLUMNS] for row in rows])
        self.answers = ()
        if self.task == "regression":
            self.answers = (torch.tensor([[float(value) for key, value in row.items() if key not in self.module.COLUMNS] for row in rows]),)
        elif "label" in rows[0]:
            self.answers = (torch.tensor([self.module.CLASSES.index(row["label"]) for row in rows]),)

    def outputs(self, network):
        return network(self.x, *(self.answers if self.task == "density" else ())).detach()

    def check_pytorch(self):
        network = self.module.load()
        check(f"{self.name}, PyTorch", distance(self.outputs(network), self.expected), TOLERANCE)
        figures = json.loads(odescope("evaluate", self.model, self.table, "--gradient", self.folder / "g.safetensors", *self.options))
        loss = network.loss(self.x, *self.answers)
        loss.backward()
        check(f"{self.name}, PyTorch loss", distance(loss.item(), figures["loss"]), TOLERANCE)
        with safe_open(str(self.folder / "g.safetensors"), "pt") as file:
            errors = [(weight.grad - file.get_tensor(key)).norm() / (weight.grad.norm() + 1e-3) for key, weight in network.named_parameters()]
        check(f"{self.name}, PyTorch gradient", max(errors), 0.02)

    def check_onnx(self):
        odescope("export", self.model, "--out", self.folder / "exported.onnx", *self.options)
        session = onnxruntime.InferenceSession(str(self.folder / "exported.onnx"))
        if self.task == "density":
            return self.check_generation(session)
        errors = [distance(session.run(["y"], {"x": self.x[:rows].numpy()})[0], self.expected[:rows]) for rows in (1, 7, len(self.x))]
        check(f"{self.name}, ONNX in batches of 1, 7 and all", max(errors), TOLERANCE)

    def check_generation(self, session):
        """The rows, carried into the base by PyTorch, must come back through ONNX and through from_noise()."""
        label = self.answers[0] if self.answers else torch.zeros(len(self.x), dtype=torch.long)
        network = self.module.load()
        noise = network.flow(self.x, label)[0].detach()
        feed = {"x": noise.numpy(), "label": label.numpy()}
        back = session.run(["y"], {given.name: feed[given.name] for given in session.get_inputs()})[0]
        check(f"{self.name}, ONNX from noise back to the rows", distance(back, self.x.numpy()), TOLERANCE)
        check(f"{self.name}, PyTorch from noise back to the rows", distance(network.from_noise(noise, label).detach(), self.x.numpy()), TOLERANCE)
        with torch.inference_mode():
            network = self.module.load()
            assert network.sample(5).shape == (5, self.x.shape[1])
            inferred = self.outputs(network)
        check(f"{self.name}, in inference mode", distance(inferred, self.outputs(self.module.load()).numpy()), TOLERANCE)

    def check_nfe(self):
        network, calls = self.module.load(), []
        network.field.register_forward_hook(lambda *_: calls.append(1))
        self.outputs(network)
        check(f"{self.name}, NFE {self.nfe} against torchdiffeq's {len(calls)}, in steps", abs(self.nfe - len(calls)) / 6, 2)


class ImageSubject(Subject):
    """The same for a briefly trained model of random images, which are written as IDX files or a CIFAR-10 batch."""

    def __init__(self, folder, shape, *settings):
        folder = Path(tempfile.mkdtemp(dir=folder))
        pixels = np.random.default_rng(1).integers(0, 256, (9, *shape), dtype=np.uint8) // np.arange(1, shape[0] + 1, dtype=np.uint8)[:, None, None]
        labels = np.arange(9, dtype=np.uint8) % 3
        self.x, self.answers = torch.tensor(pixels) / 255, (torch.tensor(labels).long(),)
        if shape[0] == 1:
            data = folder / "images-idx3-ubyte"
            data.write_bytes(struct.pack(">4I", 0x803, 9, *shape[1:]) + pixels.tobytes())
            (folder / "labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, 9) + labels.tobytes())
        else:
            data = folder / "data_batch_1.bin"
            data.write_bytes(np.column_stack([labels, pixels.reshape(9, -1)]).tobytes())
        settings = ("training.steps=4", "model.field.hidden=[5,3]", "model.augmentation.dims=2", *settings)
        odescope("train", data, "--out", folder, *[word for setting in settings for word in ("--set", setting)])
        super().__init__(f"images {shape} {' '.join(settings[3:])}", folder / "model.safetensors", data, folder)

    def read(self, table):
        pass


class SeriesSubject(Subject):
    """The same for a dynamics, on the first series of a table."""

    def __init__(self, name, model, table, folder, *settings):
        rows = list(csv.DictReader(table.open(encoding="utf-8")))
        self.rows = [row for row in rows if row.get("series") == rows[0].get("series")]
        first = Path(tempfile.mkdtemp(dir=folder)) / "first.csv"
        with first.open("w", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in self.rows)])
        super().__init__(name, model, first, folder, *settings)

    def read(self, table):
        columns = lambda names: torch.tensor([[[float(row[name] or "nan") for name in names] for row in self.rows]])
        self.x = columns(self.module.COLUMNS)
        self.answers = (torch.tensor([float(row["t"]) for row in self.rows], dtype=torch.float64),)
        if hasattr(self.module, "FORCINGS"):
            self.answers += (columns(self.module.FORCINGS),)

    def outputs(self, network):
        return network(self.x[:, 0], *self.answers)[0].detach()

    def check_onnx(self):
        if len(self.answers) > 1:
            return
        odescope("export", self.model, "--out", self.folder / "exported.onnx", *self.options)
        session = onnxruntime.InferenceSession(str(self.folder / "exported.onnx"))
        paths = [session.run(["y"], {"x": self.x[:, 0].repeat(batch, 1).numpy(), "t": self.answers[0][:times].float().numpy()})[0]
                 for batch, times in ((1, 1), (7, len(self.rows)))]
        assert [path.shape[:2] for path in paths] == [(1, 1), (7, len(self.rows))]
        check(f"{self.name}, ONNX", max(distance(path, self.expected[:path.shape[1]]) for path in paths), TOLERANCE)


def trained_on_series(folder, forced, *settings):
    folder, t = Path(tempfile.mkdtemp(dir=folder)), 100 + np.linspace(0, 3, 14) ** 1.3
    np.savetxt(folder / "record.csv", np.c_[t, 50 + 9 * np.cos(t), np.sin(t) / 7, 3 + np.cos(2 * t)], "%.6f", ",", header="t,a,b,push", comments="")
    settings = ("training.steps=30", "solver.rtol=1e-6", "solver.atol=1e-6", "data.forcings=push" if forced else "seed=1", *settings)
    odescope("train", folder / "record.csv", "--out", folder, *[word for setting in settings for word in ("--set", setting)])
    return SeriesSubject(f"record {' '.join(settings[3:])}", folder / "model.safetensors", folder / "record.csv", folder)


def trained(folder, name, header, rows, *settings):
    table = folder / f"{name}.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    odescope("train", table, "--out", folder / name, "--set", "training.steps=40", "--set", "solver.rtol=1e-6",
             "--set", "solver.atol=1e-6", *[word for setting in settings for word in ("--set", setting)])
    return Subject(name, folder / name / "model.safetensors", table, folder)


def with_activation(folder, case, activation, *settings):
    """The weights of a reference case as a model of another activation, which --set may not change."""
    home, changed = CASES[0].parent / case, folder / f"{case}-{activation}.safetensors"
    with safe_open(str(home / "model.safetensors"), "np") as file:
        metadata, tensors = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}
    experiment = json.loads(metadata["experiment"])
    experiment["model"]["field"]["activation"] = activation
    safetensors.numpy.save_file(tensors, str(changed), {**metadata, "experiment": json.dumps(experiment)})
    return Subject(f"{case} {activation}", changed, home / "data.csv", folder, *settings)


with tempfile.TemporaryDirectory() as scratch:
    scratch = Path(scratch)
    variants = [(case.name,) for case in CASES] + [
        ("combined", "solver.method=rk4", "solver.steps=2"), ("galerkin-fourier", "solver.method=midpoint"),
        ("stacked", "solver.method=euler", "solver.steps=3"), ("concat", "solver.method=tsit5"),
        ("tracking", "data.curve=[[1,0],[0,2],[-1,0],[1,0]]"), ("tracking", "data.curve=[[1,0],[0,2],[-1,0]]")]
    subjects = [Subject(name, CASES[0].parent / name / "model.safetensors", CASES[0].parent / name / "data.csv", scratch, *settings)
                for name, *settings in variants]
    subjects += [with_activation(scratch, "second-order", "elu", "solver.method=bosh3"),
                 with_activation(scratch, "plain", "relu", "solver.method=rk4")]
    # Every method that the program lists, so that a new one is checked too.
    methods = re.search(r"`solver.method`.*?one of ([\w, ]+)", odescope("settings"))[1].strip().split(", ")
    subjects += [Subject("concat", CASES[0].parent / "concat" / "model.safetensors", CASES[0].parent / "concat" / "data.csv", scratch,
                         f"solver.method={method}", "solver.steps=2") for method in methods]
    points = np.random.default_rng(0).normal(size=(60, 2)) * [50, 1e-3] + [1000, 0]
    subjects += [trained(scratch, "scaled", ["a", "b", "price"], [[*p, 3 * p[0] + 0.5] for p in points]),
                 trained(scratch, "names", ["50% a", "b\\", "label"], [[*p, AWKWARD_NAMES[i % 5]] for i, p in enumerate(points)]),
                 trained(scratch, "gaps", ["a", "b", "price"], [["" if i % 9 == 0 else p[0], -99999 if i == 5 else p[1], p[0]] for i, p in enumerate(points)]),
                 trained(scratch, "scaled-density", ["x0", "x1"], points)]
    subjects += [SeriesSubject(case.name, case / "model.safetensors", case / "data.csv", scratch) for case in SERIES_CASES]
    subjects += [trained_on_series(scratch, True, "model.depth_variance.kind=stacked", "training.kinetic=0.1"),
                 trained_on_series(scratch, False, "model.depth_variance.kind=stacked", "solver.method=rk4", "solver.steps=2"),
                 trained_on_series(scratch, False, "model.depth_variance.kind=galerkin", "model.order.degree=2", "training.kinetic=0.1")]
    tight = ("solver.method=dopri5", "solver.rtol=1e-6", "solver.atol=1e-6")
    subjects += [ImageSubject(scratch, (1, 28, 28), "model.augmentation.dims=15", "model.field.hidden=[16,16]"),
                 ImageSubject(scratch, (3, 32, 32), "model.augmentation.kind=zero", "model.data_control=true", "model.depth_variance.kind=concat"),
                 ImageSubject(scratch, (1, 9, 14), "model.augmentation.kind=none", "model.field.hidden=[]", "model.depth_variance.kind=stacked"),
                 ImageSubject(scratch, (1, 7, 5), "model.order.degree=2", "model.order.learned_start=true", "training.kinetic=0.01", *tight),
                 ImageSubject(scratch, (1, 6, 6), "model.depth_variance.kind=galerkin", "model.depth.kind=adaptive", "model.data_control=true",
                              "model.augmentation.hidden=[4]", "model.augmentation.keep_input=true", "model.output.hidden=[7]")]
    for subject in subjects:
        subject.check_pytorch()
        subject.check_onnx()

    # At so loose a tolerance, only the same steps give the same result.
    for case in CASES:
        loose = Subject(case.name, case / "model.safetensors", case / "data.csv", scratch, "solver.rtol=0.02", "solver.atol=0.02", "solver.method=bosh3")
        if loose.task != "density":
            loose.check_onnx()
        Subject(case.name, case / "model.safetensors", case / "data.csv", scratch, "solver.control=batch").check_nfe()
    ImageSubject(scratch, (1, 10, 13), "solver.method=dopri5", "solver.control=batch").check_nfe()
    ImageSubject(scratch, (1, 10, 13), "solver.rtol=0.02", "solver.atol=0.02", "solver.method=bosh3").check_onnx()

print(f"interop: {sum(results)} passed, {len(results) - sum(results)} failed")
sys.exit(not all(results))
