amasia_library(files)
target_link_libraries(amasia_files PUBLIC amasia::core PRIVATE PNG::PNG JPEG::JPEG)
