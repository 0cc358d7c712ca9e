add_executable(amasia_bench main.cpp contest.cpp contenders.cpp)
amasia_configure(amasia_bench)
target_link_libraries(amasia_bench PRIVATE amasia_suite benchmark::benchmark)
amasia_link_backends(amasia_bench)

if(AMASIA_HAS_OPENCV)
  target_sources(amasia_bench PRIVATE opencv_peers.cpp)
  target_compile_definitions(amasia_bench PRIVATE AMASIA_HAS_OPENCV $<$<TARGET_EXISTS:amasia::opencl>:AMASIA_HAS_OPENCL>)
  target_include_directories(amasia_bench SYSTEM PRIVATE "${AMASIA_OPENCV_INCLUDE_DIR}")
  target_link_libraries(amasia_bench PRIVATE "${AMASIA_OPENCV_IMGPROC}" "${AMASIA_OPENCV_CORE}")
endif()

if(AMASIA_HAS_NPP)
  target_sources(amasia_bench PRIVATE npp_peers.cu)
  target_compile_definitions(amasia_bench PRIVATE AMASIA_HAS_NPP)
  # Last, because a folder that holds NPP may hold another toolkit's headers too.
  target_compile_options(amasia_bench PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-idirafter,${AMASIA_NPP_INCLUDE_DIR}>")
  target_link_libraries(amasia_bench PRIVATE ${AMASIA_NPP_LIBRARIES} ${AMASIA_CUDART})
endif()
