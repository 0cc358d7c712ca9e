#!/usr/bin/env bash
# Builds OpenMP alone with Clang into build-sanitized/, and runs its tests and a short fuzzing under AddressSanitizer and
# UndefinedBehaviorSanitizer. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

CXX=${CXX:-clang++} cmake -B build-sanitized -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all" \
  -DAMASIA_CUDA=OFF -DAMASIA_OPENCL=OFF -DAMASIA_MPI=OFF -DAMASIA_FUZZER=ON
cmake --build build-sanitized --parallel "$(nproc)"
# Some tests ask for more memory than there is, and expect a refusal.
ASAN_OPTIONS=allocator_may_return_null=1 ctest --test-dir build-sanitized --output-on-failure --parallel 2 "$@"
