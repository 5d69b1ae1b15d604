slicewise_library(lab
    ceilings.cpp digest.cpp lane.cpp lane_picture.cpp loop_code.cpp race.cpp statistics.cpp
    sweep.cpp trace.cpp units.cpp verdict.cpp
    LINK slicewise_core fmt::fmt PkgConfig::XxHash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS "-O3")
