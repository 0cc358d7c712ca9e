"""For what can only be seen in a process of its own."""

import subprocess
import sys
import textwrap
from pathlib import Path


def run_script(text: str) -> str:
    """Returns what it printed. It must end by itself, and in silence on standard error."""
    prelude = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
    command = [sys.executable, "-B", "-W", "ignore", "-c", prelude + textwrap.dedent(text)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()
