slicewise_library(report comparison_json.cpp comparison_table.cpp figures.cpp
    LINK slicewise_lab Qt6::Core)
