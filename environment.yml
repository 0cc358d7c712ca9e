# Everything that Amasia needs without CUDA, for a machine on which you are not root. See docs/building.md.
name: amasia
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - make
  - libhwy
  - fmt
  - cli11
  - nlohmann_json
  - libboost-headers
  - libpng
  - zlib
  - libjpeg-turbo
  - libtiff>=4.5
  - libexif
  - benchmark
  - gtest
  - gmock
  - ocl-icd
  - clhpp
  - pocl
