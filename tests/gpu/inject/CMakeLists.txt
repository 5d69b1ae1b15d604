# A library in place of the driver, and a Python module that calls it as a framework would.
add_library(stand_in_driver SHARED stand_in/driver.cpp stand_in/cupti.cpp)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in)
target_include_directories(stand_in_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_options(stand_in_driver PRIVATE LINKER:-Bsymbolic)
configure_file(stand_in/cuda_like.py ${PROJECT_BINARY_DIR}/stand_in/site-packages/cuda_like.py COPYONLY)
