slicewise_library(stream *.cpp LINK slicewise_io slicewise_lab)
target_compile_options(slicewise_stream PRIVATE -O1) # No pixel passes through its own code.
target_compile_definitions(slicewise_stream PRIVATE SLICEWISE_VERSION="${PROJECT_VERSION}")
