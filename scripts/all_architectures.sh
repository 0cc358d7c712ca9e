#!/usr/bin/env bash
# Compiles the CUDA backend for every default architecture, into build-architectures/. CI compiles only one.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cmake -B build-architectures -DAMASIA_WERROR=ON -DAMASIA_TOOLS=OFF -DAMASIA_FILES=OFF -DAMASIA_OPENCL=OFF
cmake --build build-architectures --target amasia_cuda --parallel "$(nproc)"
