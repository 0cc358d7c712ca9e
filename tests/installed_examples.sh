#!/usr/bin/env bash
# installed_examples.sh CMAKE BUILD [CMAKE ARGUMENTS]
# Installs the build outside the checkout and moves it. The examples, built against that copy, must give the same images
# as its verified binaries.
set -euo pipefail
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cmake=$1 build=$2
shift 2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$cmake" --install "$build" --prefix "$folder/before" >/dev/null
mv before "moved here"
export PATH="$folder/moved here/bin:$PATH"
cp -r "$tests/../examples" "$tests/consumer" .
# shellcheck disable=SC2016
sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$tests/../README.md" >consumer/readme.cpp
echo 'add_executable(readme readme.cpp)
target_link_libraries(readme PRIVATE amasia::openmp)' >>consumer/CMakeLists.txt
for project in examples examples/own_kernel consumer; do
  "$cmake" -S $project -B $project/build --no-warn-unused-cli "-DCMAKE_PREFIX_PATH=$folder/moved here" "$@"
  "$cmake" --build $project/build
done
consumer/build/consumer

amasia generate --size 301x402 --output in.png
examples/build/edges in.png edges.pgm
canny_openmp --once --input in.png --low 40 --high 120 --output expected.pgm
cmp edges.pgm expected.pgm

examples/build/chain in.png chain.pgm
downsample_openmp --once --input in.png --output small.pgm
histeq_openmp --once --input small.pgm --output even.pgm
canny_openmp --once --input even.pgm --output expected.pgm
cmp chain.pgm expected.pgm

# Formats are told apart by content, so this needs no libtiff.
morphology_openmp 200 300 --pattern spots --type u16 --aperture 1 --batch 3 --once --output spots.pgm
mv spots.pgm cells.tif
consumer/build/readme
cells_openmp --once --input cells.tif --output expected.csv
cmp cells.csv expected.csv

# Every backend that has a device must verify its own kernel's rows: one image, and a batch.
guests=()
for binary in examples/own_kernel/build/my_sobel_*; do guests+=(--with "$binary"); done
amasia run --algorithms sobel --sizes 32,3x21x45 --layout packed --repeat 1 --out out "${guests[@]}"
ours=$(grep -c ',tuned,.*,verified,' out/results.csv)
test "$(grep -c ',mine,.*,verified,' out/results.csv)" = "$ours"
