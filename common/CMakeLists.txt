# Each layer uses only those before it.
add_subdirectory(core)
if(AMASIA_FILES)
  add_subdirectory(files)
endif()
if(AMASIA_TOOLS)
  add_subdirectory(harness)
endif()

# What a program gets with any backend.
add_library(amasia_common INTERFACE)
add_library(amasia::common ALIAS amasia_common)
set_target_properties(amasia_common PROPERTIES EXPORT_NAME common)
target_link_libraries(amasia_common INTERFACE amasia::core)
if(AMASIA_FILES)
  target_link_libraries(amasia_common INTERFACE amasia::files)
endif()
install(TARGETS amasia_common EXPORT AmasiaTargets)
