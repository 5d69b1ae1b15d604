slicewise_library(lab digest.cpp lane.cpp lane_picture.cpp race.cpp statistics.cpp verdict.cpp
    LINK slicewise_core fmt::fmt PkgConfig::XxHash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS "-O3")
