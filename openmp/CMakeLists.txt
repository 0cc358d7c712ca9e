amasia_backend(openmp)
target_link_libraries(amasia_openmp PUBLIC $<BUILD_INTERFACE:OpenMP::OpenMP_CXX> PRIVATE OpenMP::OpenMP_CXX hwy::hwy ${CMAKE_DL_LIBS})

# Highway compiles the tuned files once for each vector target. Its one-lane fallback lacks operations that they need,
# so on x86 the floor is SSSE3. SSE4 would add little, and scalable vectors cannot be members of structs.
target_compile_definitions(amasia_openmp PRIVATE HWY_WANT_AVX3_DL
                           "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
set(floor "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(floor -mssse3)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # NEON is the one target there. Highway 1.0.3 wants the AES instructions enabled for it, though none is used.
  target_compile_definitions(amasia_openmp PRIVATE HWY_COMPILE_ONLY_STATIC)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-march=|-mcpu=")
    set(floor -march=armv8-a+crypto)
  endif()
endif()
target_compile_options(amasia_openmp PRIVATE ${floor})
set(AMASIA_VECTOR_FLOOR ${floor} PARENT_SCOPE)
