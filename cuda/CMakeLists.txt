amasia_library(cuda)
target_link_libraries(amasia_cuda PUBLIC amasia::common PRIVATE ${AMASIA_CUDART})
