# Each layer uses only those before it.
add_subdirectory(core)
if(AMASIA_FILES)
  add_subdirectory(files)
endif()
if(AMASIA_TOOLS)
  add_subdirectory(harness)
endif()
