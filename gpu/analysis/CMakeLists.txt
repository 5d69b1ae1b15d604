slicewise_library(analysis analyst.cpp levels.cpp LINK slicewise_core)
