# A toolchain file: cross-compiles for 64-bit Arm on Debian or Ubuntu, and runs the tests under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
foreach(part CUDA OPENCL MPI)
  set(AMASIA_${part} OFF CACHE BOOL "")
endforeach()
