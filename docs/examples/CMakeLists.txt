cmake_minimum_required(VERSION 3.25)
project(device_arrays LANGUAGES CUDA)

find_package(slicewise REQUIRED)
add_executable(device_arrays device_arrays.cu)
target_link_libraries(device_arrays PRIVATE slicewise::slicewise)
