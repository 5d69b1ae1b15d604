slicewise_library(report *.cpp LINK slicewise_trace Qt6::Core)
