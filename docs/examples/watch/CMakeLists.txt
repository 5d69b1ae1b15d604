# cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(twins LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

file(GLOB twins CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS twins)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_compile_features(${name} PRIVATE cuda_std_17)
    target_compile_options(${name} PRIVATE -O2 -g) # -g gives findings their lines.
    if(name MATCHES ^driver)
        target_link_libraries(${name} PRIVATE CUDA::cuda_driver)
    endif()
endforeach()
