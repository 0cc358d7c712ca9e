"""What run_all.sh installs."""

import subprocess
from pathlib import Path

import pytest

PACKAGES = Path(__file__).parents[2] / "scripts/packages.sh"
NO_DEVICE = "  opencl   none: the installed OpenCL platforms have no device"


@pytest.mark.parametrize(
    ("listed", "environment", "installed"),
    [
        (NO_DEVICE, {}, "pocl-opencl-icd"),
        (NO_DEVICE, {"OCL_ICD_VENDORS": "mine"}, ""),
        ("  opencl       0  23.1 GB      2  some device", {}, ""),
        ("  cuda     none: the driver has no device", {}, ""),
    ],
)
def test_pocl_is_added_where_no_driver_has_a_device(
    tmp_path: Path, listed: str, environment: dict[str, str], installed: str
) -> None:
    program = tmp_path / "bin/amasia"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\necho '{listed}'\n")
    program.chmod(0o755)
    script = 'source "$1"; install_packages() { printf %s "$2"; }; ensure_opencl_device "$2" true'
    command = ["bash", "-euc", script, "-", PACKAGES, tmp_path]
    assert subprocess.check_output(command, env={"PATH": "/usr/bin:/bin"} | environment, text=True) == installed
