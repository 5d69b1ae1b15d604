slicewise_library(lab *.cpp grids/*.cpp LINK slicewise_engine fmt::fmt)
