#!/usr/bin/env bash
# Installs the last commit's Python package from a git URL into a fresh environment, and runs the README's lines there.
# It leaves CUDA out, which the tests build already. Arguments go to pip.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check --config-settings cmake.define.AMASIA_CUDA=OFF "$@" "git+file://$root"
# shellcheck disable=SC2016
sed -n '/^```python$/,/^```$/{/^```/!p}' "$root/README.md" >readme.py
echo 'assert list(table["frame"]) == list(range(16)) and set(table["area"]) <= set(range(110, 130))' >>readme.py
venv/bin/python readme.py
echo "The README's Python lines ran."
