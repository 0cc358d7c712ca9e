import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/sweep.py"


def sweep(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True, check=False)


def test_the_sweep_ranks_each_change_against_the_usual_case() -> None:
    costs, cliffs = sweep("sobel", "--pixels", "5000", "--worst", "99").stdout.split("The worst cliffs:")
    cost_of = {case: float(cost.split()[0]) for case, cost in (line.split(": ") for line in costs.strip().splitlines())}
    ranked = [(float(ratio), case) for ratio, case in (line.split("x  ") for line in cliffs.strip().splitlines())]
    usual = cost_of.pop("sobel u8 1080x1920 scene")
    assert {case for _, case in ranked} == set(cost_of) >= {"sobel u8 28x28 scene", "sobel u8 1080x1920 chessboard"}
    assert [ratio for ratio, _ in ranked] == sorted((ratio for ratio, _ in ranked), reverse=True)
    assert all(abs(ratio - cost_of[case] / usual) <= 0.05 + ratio / 500 for ratio, case in ranked)


def test_the_sweep_refuses_an_unknown_operation() -> None:
    result = sweep("sharpen")
    assert (result.returncode, "no operation sharpen" in result.stderr) == (2, True)
