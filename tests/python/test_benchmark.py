import os
import subprocess
import sys
from pathlib import Path

import amasia
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples/own_kernel"

pytestmark = pytest.mark.skipif("AMASIA_BINARIES" not in os.environ, reason="CTest names the folder of the programs")

STAGED_SRAD = """
import amasia, numpy as np
from amasia import benchmark

class Srad:
    def __init__(self, parameters, shape):
        self.iterations = parameters["iterations"]
    def extract(self, frames, stream):
        self.levels = np.from_dlpack(frames).copy()
    def iterate(self, stream):
        self.result = amasia.srad(self.levels, self.iterations, roi="all")
    def compress(self, out, stream):
        np.from_dlpack(out)[...] = self.result

benchmark.main("srad", "mine", Srad)
"""


def run(folder: Path, *words: object) -> subprocess.CompletedProcess[str]:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["AMASIA_BINARIES"], os.environ["PATH"]])
    return subprocess.run(
        [*map(str, words)], cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True, check=False
    )


def test_the_numpy_example_is_ranked_beside_our_kernels(tmp_path: Path) -> None:
    options = ["--algorithms", "sobel", "--backends", "openmp", "--sizes", "3x21x35", "--repeat", 3, "--out", "out"]
    done = run(tmp_path, "amasia", "run", *options, "--with", EXAMPLES / "sobel_numpy.py")
    assert done.returncode == 0, done.stdout + done.stderr
    rows = amasia.read_results(tmp_path / "out/results.json")
    assert {row["variant"]: row["status"] for row in rows} == dict.fromkeys(["plain", "tuned", "numpy"], "verified")


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("gx * gx + gy * gy", "gx * gx", 1, "row"),
        ("edges[...] = 0", "raise KeyError('my fault')", 3, "my fault"),
        ('"sobel", "numpy"', '"sobol", "numpy"', 2, "sobel"),
        ('"sobel", "numpy"', '"cells", "numpy"', 2, "table"),
    ],
)
def test_a_faulty_script_gets_no_time(tmp_path: Path, old: str, new: str, status: int, message: str) -> None:
    (tmp_path / "mine.py").write_text((EXAMPLES / "sobel_numpy.py").read_text().replace(old, new))
    done = run(tmp_path, "python3", "mine.py", 20, 30, "--once")
    assert (done.returncode, message in done.stdout + done.stderr) == (status, True), done.stdout + done.stderr


def test_srad_is_charged_for_its_iterations_alone(tmp_path: Path) -> None:
    (tmp_path / "mine.py").write_text(STAGED_SRAD)
    done = run(tmp_path, "python3", "mine.py", 3, 0.5, 20, 30, "--once", "--json", "r.json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "EXTRACT" in done.stdout
    assert not amasia.read_results(tmp_path / "r.json")[0]["flags"]


def test_the_triton_example_is_verified(tmp_path: Path, cuda: object) -> None:
    pytest.importorskip("triton")
    done = run(tmp_path, "python3", EXAMPLES / "sobel_triton.py", 300, 701, "--batch", 2, "--json", "r.json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert amasia.read_results(tmp_path / "r.json")[0]["status"] == "verified"
