#!/usr/bin/env bash
# Installs what is missing, builds into build/, and runs the suite or the tests.
set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
build=$root/build
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

usage() {
  cat <<'EOF'
Usage: ./run_all.sh [--yes] [OPTIONS OF 'amasia run']   build, then run the suite
       ./run_all.sh [--yes] --test [OPTIONS OF ctest]   build, then run the tests

  --yes   install missing packages without asking

CMAKE_ARGS holds extra arguments for CMake, such as -DCMAKE_CUDA_ARCHITECTURES=90.
With -DAMASIA_PYTHON=OFF there, the tests leave out the Python package.
EOF
  if [[ -x $build/bin/amasia ]]; then echo && "$build/bin/amasia" run --help; fi
}

# Keeps one line of a terminal up to date with the "[ 42%]" or "[12/80]" that starts each step of a build.
show_progress() {
  local line
  while read -r line; do
    if [[ -t 2 && $line =~ ^\[[\ 0-9/%]+\] ]]; then printf '\r%s' "${BASH_REMATCH[0]}" >&2; fi
  done
  if [[ -t 2 ]]; then printf '\r\033[K' >&2; fi
}

# Of the default CUDA architectures, those that run on this machine's GPUs, or the newest if it has none.
local_architectures() {
  { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || true; } </dev/null |
    awk '/^[0-9.]+$/ { print ($1 < 8 ? "75-real" : $1 < 9 ? 80 : 90); found = 1 } END { if (!found) print 90 }' |
    sort -u | paste -sd ';'
}

assume_yes=false
testing=false
arguments=()
for argument in "$@"; do
  case $argument in
    --yes) assume_yes=true ;;
    --test) testing=true ;;
    --help | -h) usage && exit ;;
    *) arguments+=("$argument") ;;
  esac
done

# Standard input may be an image for the suite, so nothing before it may read any.
mkdir -p "$build"
ensure_packages "$root" "$build" "$assume_yes" </dev/null

read -ra cmake_arguments <<<"${CMAKE_ARGS:-}"
cmake_arguments=("-DAMASIA_LOCAL_ARCHITECTURES=$(local_architectures)" "${cmake_arguments[@]}")
if $testing && [[ ${CMAKE_ARGS:-} != *AMASIA_PYTHON=OFF* ]]; then
  ensure_python "$root" "$build" "$assume_yes" </dev/null
  cmake_arguments=(-DAMASIA_PYTHON=ON "-DPython_EXECUTABLE=$build/venv/bin/python" "${cmake_arguments[@]}")
fi
echo "Building, with the output in $build/build.log" >&2
if ! cmake -S "$root" -B "$build" "${cmake_arguments[@]}" >"$build/configure.log" 2>&1 </dev/null; then
  cat "$build/configure.log" >&2
  exit 2
fi
grep -e '-- Left out' "$build/configure.log" >&2 || true
targets=(amasia amasia_bench)
if $testing; then targets=(all); fi
if ! cmake --build "$build" --target "${targets[@]}" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" </dev/null 2>&1 |
  tee "$build/build.log" | show_progress; then
  grep -v '^\[' "$build/build.log" >&2 || true
  exit 2
fi

ensure_opencl_device "$build" "$assume_yes" </dev/null

if $testing; then
  echo "Built in $SECONDS s" >&2
  exec ctest --test-dir "$build" --output-on-failure --no-tests=error "${arguments[@]}"
fi
exec "$build/bin/amasia" run "${arguments[@]}"
