slicewise_library(trace *.cpp LINK slicewise_lab)
