slicewise_library(lab
    ceilings.cpp digest.cpp grid_advice.cpp grid_code.cpp grid_loop.cpp grid_memory.cpp lane.cpp
    lane_picture.cpp loop.cpp loop_code.cpp race.cpp race_memory.cpp statistics.cpp sweep.cpp
    trace.cpp units.cpp verdict.cpp
    LINK slicewise_core fmt::fmt PkgConfig::XxHash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS "-O3")
