slicewise_library(ui */*.cpp
    LINK slicewise_app Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)
set_target_properties(slicewise_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(slicewise_ui PRIVATE SLICEWISE_VERSION="${PROJECT_VERSION}")
target_compile_options(slicewise_ui PRIVATE -O1)
target_precompile_headers(slicewise_ui PRIVATE <QtWidgets> <QOpenGLWidget> <thread> <map> <deque>)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
list(FILTER resources EXCLUDE REGEX "/resources/(desktop|project)/")
qt_add_resources(slicewise_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${resources})
