add_subdirectory(io)
add_subdirectory(report)
add_subdirectory(stream)
add_subdirectory(workspace)
add_subdirectory(cli)
add_subdirectory(mex)

add_executable(slicewise main.cpp)
target_link_libraries(slicewise PRIVATE slicewise_cli slicewise_ui)
