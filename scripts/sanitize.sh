#!/usr/bin/env bash
# Builds OpenMP alone with Clang into build-sanitized/, and runs its tests and a short fuzzing under AddressSanitizer and
# UndefinedBehaviorSanitizer.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Only this machine's own vector target is compiled.
CXX=${CXX:-clang++} cmake -B build-sanitized -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -march=native -DHWY_COMPILE_ONLY_STATIC" \
  -DAMASIA_CUDA=OFF -DAMASIA_OPENCL=OFF -DAMASIA_MPI=OFF -DAMASIA_FUZZER=ON
cmake --build build-sanitized --parallel "$(nproc)"

# Some tests ask for more memory than there is, and expect a refusal.
export ASAN_OPTIONS=allocator_may_return_null=1
# LLVM's OpenMP leaks a little for each thread that uses it and then ends.
echo leak:libomp.so >build-sanitized/leaks.txt
export LSAN_OPTIONS="suppressions='$PWD/build-sanitized/leaks.txt':print_suppressions=0"
# Its idle threads would spin while the references run.
export KMP_BLOCKTIME=0

ctest --test-dir build-sanitized --output-on-failure --parallel 2
