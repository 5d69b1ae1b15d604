slicewise_library(cli *.cpp LINK slicewise_app)
# CLI11 is slow to optimise, and parsing options takes no time anyway.
set_source_files_properties(arguments.cpp PROPERTIES
    COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS SLICEWISE_VERSION="${PROJECT_VERSION}")
