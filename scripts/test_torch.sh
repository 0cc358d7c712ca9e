#!/usr/bin/env bash
# Runs the PyTorch tests on the host, against the module in build/. It needs micromamba. PyPI's torch cannot be imported
# without gigabytes of CUDA libraries, so this takes conda-forge's build for CPUs. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

version=$(build/venv/bin/python -c 'import sysconfig; print(sysconfig.get_python_version())')
[[ -x build/torch/bin/python ]] ||
  micromamba create --quiet --yes --prefix "$PWD/build/torch" --channel conda-forge \
    "python=$version" 'pytorch-cpu>=2.6' numpy pytest hypothesis >/dev/null
# PyTorch needs the environment's C++ library, which is newer than the one that our module would load.
export LD_LIBRARY_PATH=$PWD/build/torch/lib PYTHONPATH=$PWD/build/python
# Otherwise the tests would skip themselves.
build/torch/bin/python -c 'import amasia, torch'
build/torch/bin/python -B -m pytest -q -p no:cacheprovider \
  tests/python/test_torch.py tests/python/test_frameworks.py \
  tests/python/test_streams.py::test_a_host_tensor_comes_back_as_one "$@"
