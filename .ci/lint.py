"""Runs clang-format and clang-tidy on all code. A file that passed is skipped until it, a header that it
includes, its flags or the checks change."""
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "odescope" / "lint"
SOURCES = sorted(path for folder in ("app", "core", "ui", "tests") for path in (ROOT / folder).rglob("*")
                 if path.suffix in (".cpp", ".h"))
COMMANDS = {Path(entry["file"]): entry["command"]
            for entry in json.loads((ROOT / "build" / "compile_commands.json").read_text())}
VERSION = subprocess.check_output(["clang-tidy", "--version"], text=True).split("\n")[0]


def included(path, seen):
    seen.add(path)
    for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
        if (ROOT / name).exists() and ROOT / name not in seen:
            included(ROOT / name, seen)
    return seen


def tidy(path):
    """Returns the complaints about one file."""
    configs = [folder / ".clang-tidy" for folder in path.parents if folder.is_relative_to(ROOT)]
    digest = hashlib.sha256((VERSION + COMMANDS[path].replace(str(ROOT), "")).encode())
    for part in sorted(included(path, set())) + [config for config in configs if config.exists()]:
        digest.update(part.read_bytes())
    stamp = CACHE / digest.hexdigest()
    if stamp.exists():
        return ""
    result = subprocess.run(["clang-tidy", "--quiet", "-p", ROOT / "build", path], capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
        return ""
    print(result.stdout or result.stderr, flush=True)
    return result.stdout + result.stderr


CACHE.mkdir(parents=True, exist_ok=True)
formatted = subprocess.run(["clang-format", "--dry-run", "--Werror", *SOURCES]).returncode == 0
units = [path for path in SOURCES if path.suffix == ".cpp"]
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    failed = sum(map(bool, pool.map(tidy, units)))
print(f"clang-format: {'clean' if formatted else 'failed'}; clang-tidy: {failed} of {len(units)} files with findings")
sys.exit(0 if formatted and not failed else 1)
