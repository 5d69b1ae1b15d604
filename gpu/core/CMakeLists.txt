slicewise_library(core
    graph_cache.cpp host_machine.cpp memory_need.cpp meter.cpp pipeline.cpp plan.cpp program.cpp
    program_cache.cpp running_total.cpp sink.cpp staged_input.cpp strategy.cpp table_store.cpp
    taps.cpp typed_text.cpp)
