amasia_library(files)
amasia_add_folders(amasia_files .)
target_link_libraries(amasia_files PUBLIC amasia::core PRIVATE PNG::PNG JPEG::JPEG)
