slicewise_library(lab
    advice.cpp budget.cpp ceilings.cpp changes.cpp digest.cpp grid_advice.cpp grid_code.cpp
    grid_loop.cpp grid_memory.cpp lane.cpp lane_picture.cpp lane_samples.cpp loop.cpp loop_code.cpp
    race.cpp race_memory.cpp statistics.cpp sweep.cpp trace.cpp units.cpp verdict.cpp
    LINK slicewise_core fmt::fmt PkgConfig::XxHash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS "-O3")
