amasia_backend(cuda)
target_link_libraries(amasia_cuda PRIVATE ${AMASIA_CUDART})
