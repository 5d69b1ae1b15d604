slicewise_library(core
    graph_cache.cpp host_machine.cpp host_stack.cpp huge_page_memory.cpp meter.cpp pipeline.cpp
    plan.cpp program.cpp program_cache.cpp running_total.cpp sink.cpp staged_input.cpp strategy.cpp
    table_store.cpp taps.cpp)
