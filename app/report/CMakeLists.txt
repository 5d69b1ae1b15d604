slicewise_library(report
    comparison_csv.cpp comparison_from_json.cpp comparison_html.cpp comparison_json.cpp
    comparison_table.cpp comparison_trace.cpp figures.cpp json_field.cpp timeline_svg.cpp
    LINK slicewise_lab Qt6::Core)
