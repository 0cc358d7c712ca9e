#!/usr/bin/env bash
# lint.sh [PATH...]
# Checks formatting and lints the source files and scripts under those paths, or all. It needs a configured build/.
# Warnings are errors. clang-tidy sees a header through the source files that include it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
paths=$(realpath --canonicalize-existing -- "${@:-$root}")
mapfile -t paths <<<"$paths"
cd "$root"
chosen=$(git ls-files --cached --others --exclude-standard -- "${paths[@]}")

files() { grep -E "($1)\$" <<<"$chosen" || true; }
on() { files "$1" | xargs --no-run-if-empty "${@:2}"; }

echo "clang-format"
on '\.(cpp|hpp|h|cu|cuh|cl)' clang-format-22 --dry-run --Werror

echo "shellcheck"
on '\.sh|\.ci/run' shellcheck --external-sources

echo "clang-tidy"
on '\.cpp' scripts/tidy.py

# Clang does not take nvcc's flags, so CUDA files get their own.
if grep -q '\.cu"' build/compile_commands.json; then
  nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build/CMakeCache.txt)
  toolkit=$(dirname "$(readlink -f "$nvcc")")
  npp=$(sed -n 's/^AMASIA_NPP_INCLUDE_DIR:PATH=//p' build/CMakeCache.txt)
  if [[ ! -d $npp ]]; then chosen=$(grep -v npp_peers <<<"$chosen" || true); fi
  on '\.cu' -P "$(nproc)" -I{} clang-tidy-22 --quiet {} -- \
    -x cuda --cuda-host-only --cuda-path="$toolkit/.." --cuda-gpu-arch=sm_90 -std=c++20 -w -I. -Icommon \
    -Icommon/{core,files,harness}/include -Ibuild/generated{,/include} -Icuda/include \
    -isystem "$toolkit/../include/cccl" -idirafter "$npp"
fi

if [[ -n $(files '\.pyi?') ]]; then
  echo "ruff and mypy"
  python3 -m venv build/venv
  # New versions of these two bring new rules.
  build/venv/bin/pip install --quiet --disable-pip-version-check mypy==2.5.0 ruff==0.17.8 numpy opencv-python-headless
  on '\.pyi?' build/venv/bin/ruff check --no-cache
  on '\.pyi?' build/venv/bin/ruff format --no-cache --check
  chosen=$(grep -v '^tests/' <<<"$chosen" || true)
  on '\.pyi?' build/venv/bin/mypy --cache-dir build/venv/mypy
fi
