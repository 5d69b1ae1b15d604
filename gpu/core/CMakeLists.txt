slicewise_library(core meter.cpp pipeline.cpp plan.cpp sink.cpp strategy.cpp taps.cpp)
