slicewise_library(ui
    banner.cpp compare_view.cpp explore_view.cpp image_view.cpp lane_panel.cpp main_window.cpp
    recipe_panel.cpp run_window.cpp segment_bar.cpp sidebar.cpp status_line.cpp theme.cpp
    time_plot.cpp time_plot_layout.cpp viewport.cpp
    LINK slicewise_workspace Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Widgets)
set_target_properties(slicewise_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(slicewise_ui PRIVATE SLICEWISE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(slicewise_ui PRIVATE <QtWidgets> <QOpenGLWidget> <thread>)

set(resources dark.qss shaders/picture.frag shaders/picture.vert)
list(TRANSFORM resources PREPEND ${PROJECT_SOURCE_DIR}/resources/)
qt_add_resources(slicewise_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${resources})
