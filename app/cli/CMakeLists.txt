slicewise_library(cli
    arguments.cpp compare.cpp console.cpp doctor.cpp info.cpp interruption.cpp process.cpp
    LINK slicewise_workspace)
# CLI11 is slow to optimise, and parsing options takes no time anyway.
set_source_files_properties(arguments.cpp PROPERTIES
    COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS SLICEWISE_VERSION="${PROJECT_VERSION}")
