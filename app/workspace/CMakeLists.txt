slicewise_library(workspace *.cpp
    LINK slicewise_analysis slicewise_backends slicewise_display slicewise_report slicewise_stream
         PkgConfig::Xcb Qt6::Gui)
set_target_properties(slicewise_workspace PROPERTIES AUTOMOC ON)
target_compile_options(slicewise_workspace PRIVATE -O1) # No pixel passes through its own code.
target_precompile_headers(slicewise_workspace PRIVATE
    <QImage> <QObject> <condition_variable> <deque> <filesystem> <map> <thread>)
if(SLICEWISE_HAS_CUDA)
    target_link_libraries(slicewise_workspace PRIVATE slicewise_interop)
    set_source_files_properties(display_path.cpp PROPERTIES
        COMPILE_DEFINITIONS SLICEWISE_HAS_CUDA SKIP_PRECOMPILE_HEADERS ON)
endif()
set_source_files_properties(comparison_labels.cpp PROPERTIES
    COMPILE_DEFINITIONS SLICEWISE_VERSION="${PROJECT_VERSION}")
