slicewise_library(ui
    annotations.cpp banner.cpp code_dialog.cpp colour_maps.cpp compare_view.cpp controls.cpp
    device_strip.cpp explore_actions.cpp explore_view.cpp export_strip.cpp file_dialogs.cpp
    file_menus.cpp histogram_slider.cpp image_view.cpp keys_dialog.cpp lab_menus.cpp lane_panel.cpp
    layer_text.cpp layer_view.cpp levels_panel.cpp main_window.cpp memory_map.cpp
    memory_map_layout.cpp memory_plot.cpp number_box.cpp pane_view.cpp parameter_slider.cpp
    picture_renderer.cpp
    plot.cpp plot_tabs.cpp profile_plot.cpp raw_dialog.cpp read_dialog.cpp recipe_panel.cpp
    recording_strip.cpp run_window.cpp section_view.cpp segment_bar.cpp sidebar.cpp sizes_dialog.cpp
    stack_controls.cpp standings.cpp status_line.cpp stencil_editor.cpp strategy_picker.cpp strategy_table.cpp
    sweep_plot.cpp theme.cpp time_plot.cpp time_plot_layout.cpp timeline.cpp timeline_layout.cpp
    timing_strip.cpp trace_plot.cpp view_menus.cpp viewport.cpp
    LINK slicewise_workspace Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)
set_target_properties(slicewise_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(slicewise_ui PRIVATE SLICEWISE_VERSION="${PROJECT_VERSION}")
target_compile_options(slicewise_ui PRIVATE -O1)
target_precompile_headers(slicewise_ui PRIVATE <QtWidgets> <QOpenGLWidget> <thread> <map> <deque>)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
list(FILTER resources EXCLUDE REGEX /resources/desktop/)
qt_add_resources(slicewise_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${resources})
