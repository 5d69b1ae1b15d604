slicewise_library(lab *.cpp grids/*.cpp LINK slicewise_engine fmt::fmt PkgConfig::XxHash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS "-O3")
