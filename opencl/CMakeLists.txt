amasia_backend(opencl)
amasia_register_shapes()
amasia_embed(amasia_opencl NAMESPACE amasia::opencl FUNCTION kernel_sources BASE "${CMAKE_CURRENT_SOURCE_DIR}"
             PATTERNS *.cl *.h)
amasia_embed(amasia_opencl NAMESPACE amasia::opencl FUNCTION shared_headers BASE "${PROJECT_SOURCE_DIR}/common"
             PATTERNS core/shared/*.h core/groups/*.h core/include/amasia/*.h)

# For everything that includes this backend's private headers.
add_library(amasia_opencl_api INTERFACE)
target_link_libraries(amasia_opencl_api INTERFACE OpenCL::OpenCL)
target_include_directories(amasia_opencl_api SYSTEM INTERFACE "${AMASIA_OPENCL_HPP_DIR}")
target_compile_definitions(amasia_opencl_api INTERFACE CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
                                                       CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(amasia_opencl PUBLIC $<BUILD_INTERFACE:amasia_opencl_api> PRIVATE OpenCL::OpenCL)
