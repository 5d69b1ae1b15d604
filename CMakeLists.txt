cmake_minimum_required(VERSION 3.25)
project(slicewise VERSION 0.1.0
    DESCRIPTION "Resizes, filters and reduces image stacks on the GPU" LANGUAGES C CXX)

option(SLICEWISE_CUDA "Build the CUDA back end if nvcc is found" ON)
option(SLICEWISE_TESTS "Configure the tests and benchmarks" ON)
option(SLICEWISE_UNITY "Compile the largest libraries several files at a time, which is quicker" OFF)
option(SLICEWISE_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)

set(OpenGL_GL_PREFERENCE GLVND)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui OpenGL OpenGLWidgets Svg Widgets)
find_package(TBB REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(Xcb REQUIRED IMPORTED_TARGET xcb)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
include(cmake/Formats.cmake)

add_subdirectory(gpu)
add_subdirectory(app)
add_subdirectory(ui)
include(cmake/InstallLibrary.cmake)

if(SLICEWISE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
