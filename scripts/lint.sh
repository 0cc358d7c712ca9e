#!/usr/bin/env bash
# Checks formatting and lints every source file and script. It needs a configured build/. Warnings are errors.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

echo "clang-format"
files '*.cpp' '*.hpp' '*.cu' '*.cuh' '*.cl' | xargs clang-format-22 --dry-run --Werror

echo "shellcheck"
files '*.sh' .ci/run | xargs shellcheck --external-sources

echo "clang-tidy"
tidy() { xargs --no-run-if-empty -P "$(nproc)" -I{} clang-tidy-22 --quiet {} "$@"; }
# Optional parts that were not built have no compile command.
only_built() {
  while read -r file; do
    if grep -qF "/$file\"" build/compile_commands.json; then echo "$file"; fi
  done
}
# One vector target shows the tuned code as well as four do.
files '*.cpp' | only_built | tidy -p build --extra-arg=-DHWY_COMPILE_ONLY_STATIC --extra-arg=-w

# Clang does not take nvcc's flags, so CUDA files get their own.
if grep -q '\.cu"' build/compile_commands.json; then
  nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build/CMakeCache.txt)
  toolkit=$(dirname "$(readlink -f "$nvcc")")
  npp=(-idirafter "$(sed -n 's/^AMASIA_NPP_INCLUDE_DIR:PATH=//p' build/CMakeCache.txt)")
  files '*.cu' | only_built | tidy -- -x cuda --cuda-host-only --cuda-path="$toolkit/.." --cuda-gpu-arch=sm_90 -std=c++20 -w \
    -I. -Icommon -Icommon/core/include -Icommon/files/include -Icuda/include -isystem "$toolkit/../include/cccl" "${npp[@]}"
fi

echo "ruff and mypy"
python3 -m venv build/python
build/python/bin/pip install --quiet --disable-pip-version-check ruff mypy numpy opencv-python-headless
files '*.py' | xargs build/python/bin/ruff check --no-cache --line-length 120 --extend-select ANN,B,I,UP
files '*.py' | xargs build/python/bin/ruff format --no-cache --line-length 120 --check
files '*.py' | xargs build/python/bin/mypy --strict --cache-dir build/python/mypy
