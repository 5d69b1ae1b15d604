# Sets SLICEWISE_HAS_CUDA, and the flags and architectures for nvcc.
set(SLICEWISE_HAS_CUDA OFF)
if(NOT SLICEWISE_CUDA)
    return()
endif()

if(DEFINED ENV{CUDACXX} AND NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER $ENV{CUDACXX} CACHE FILEPATH "The CUDA compiler" FORCE)
endif()
find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin)
if(NOT CMAKE_CUDA_COMPILER)
    return()
endif()

# Code for the cards at hand. Without one: code for Hopper, and PTX that any supported card runs.
if(NOT CMAKE_CUDA_ARCHITECTURES)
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
        # Code for the first of a generation runs on the rest. Later ones get PTX.
        list(FILTER known INCLUDE REGEX "^(75|[89]0|[0-9][0-9]0)$")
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
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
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
