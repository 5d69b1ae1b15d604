# Sets SLICEWISE_HAS_CUDA, and the flags and architectures for nvcc.
set(SLICEWISE_HAS_CUDA OFF)
if(NOT SLICEWISE_CUDA)
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/ChooseNvcc.cmake)
choose_nvcc(nvcc)
if(NOT nvcc STREQUAL "${SLICEWISE_NVCC}")
    # What CMake has learnt about another toolkit would otherwise outlive it.
    file(REMOVE ${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake)
    get_cmake_property(learnt CACHE_VARIABLES)
    list(FILTER learnt INCLUDE REGEX "^(CUDA_.*_LIBRARY|CUDA_CUDART|CUDAToolkit_.*_(DIR|EXECUTABLE))$")
    foreach(name IN LISTS learnt)
        unset(${name} CACHE)
    endforeach()
endif()
set(SLICEWISE_NVCC "${nvcc}" CACHE INTERNAL "The nvcc that was chosen, or nothing")
if(NOT nvcc)
    unset(CMAKE_CUDA_COMPILER CACHE)
    return()
endif()
set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "The CUDA compiler" FORCE)

# Code for the cards at hand. Without one: code for Hopper, and PTX that any supported card runs.
if(NOT CMAKE_CUDA_ARCHITECTURES OR CMAKE_CUDA_ARCHITECTURES STREQUAL SLICEWISE_CHOSEN_ARCHITECTURES)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE cards ERROR_QUIET)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    string(REPLACE "." "" cards "${cards}")
    string(REGEX MATCHALL "[0-9]+" cards "${cards}")
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    set(architectures "")
    foreach(card IN LISTS cards)
        if(card IN_LIST known AND card GREATER_EQUAL 75)
            list(APPEND architectures ${card})
        endif()
    endforeach()
    if(SLICEWISE_EVERY_CARD)
        # Code for the first of a generation runs on the rest, and later generations get PTX.
        # sm_86 and sm_89 have twice the float32 units of sm_80, so they get code of their own.
        list(FILTER known INCLUDE REGEX "^(75|8[069]|90|[0-9][0-9]0)$")
        list(SORT known COMPARE NATURAL)
        list(POP_BACK known newest)
        list(TRANSFORM known APPEND -real OUTPUT_VARIABLE architectures)
        list(APPEND architectures ${newest})
    elseif(NOT architectures)
        set(architectures 75-virtual)
        if(90 IN_LIST known)
            list(APPEND architectures 90-real)
        endif()
    endif()
    list(REMOVE_DUPLICATES architectures)
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures" FORCE)
    set(SLICEWISE_CHOSEN_ARCHITECTURES "${architectures}" CACHE INTERNAL "Those that nobody asked for")
endif()

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# The static runtime finds the driver by itself, so the program starts where there is none.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(SLICEWISE_HAS_CUDA ON)

add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SLICEWISE_WERROR}>>:--Werror=all-warnings>")
