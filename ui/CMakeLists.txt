slicewise_library(ui
    banner.cpp code_dialog.cpp compare_view.cpp explore_view.cpp export_strip.cpp file_dialogs.cpp
    image_view.cpp lab_menus.cpp raw_dialog.cpp read_dialog.cpp
    lane_panel.cpp main_window.cpp memory_plot.cpp plot.cpp plot_tabs.cpp recipe_panel.cpp
    recording_strip.cpp run_window.cpp segment_bar.cpp sidebar.cpp sizes_dialog.cpp status_line.cpp
    strategy_picker.cpp strategy_table.cpp sweep_plot.cpp theme.cpp time_plot.cpp
    time_plot_layout.cpp timeline.cpp timeline_layout.cpp trace_plot.cpp viewport.cpp
    LINK slicewise_workspace Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Widgets)
set_target_properties(slicewise_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(slicewise_ui PRIVATE SLICEWISE_VERSION="${PROJECT_VERSION}")
target_compile_options(slicewise_ui PRIVATE -O1)
target_precompile_headers(slicewise_ui PRIVATE <QtWidgets> <QOpenGLWidget> <thread> <map> <deque>)

set(resources dark.qss recording.json shaders/picture.frag shaders/picture.vert)
list(TRANSFORM resources PREPEND ${PROJECT_SOURCE_DIR}/resources/)
qt_add_resources(slicewise_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${resources})
