slicewise_library(core
    meter.cpp pipeline.cpp plan.cpp program.cpp sink.cpp staged_input.cpp strategy.cpp taps.cpp)
