set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
    # Without the sloppiness, ccache passes on every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# Contraction is off because a fused multiply-add breaks the ties of a resize differently.
add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wpedantic;-Wshadow>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${SLICEWISE_WERROR}>>:-Werror>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It warns of any function that takes a temporary, such as a span, and returns a reference.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(SLICEWISE_SANITIZE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
    add_compile_options(-fsanitize=${SLICEWISE_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${SLICEWISE_SANITIZE})
    add_library(sanitizer_support OBJECT
        tests/support/keep_libraries.cpp tests/support/no_session_bus.cpp
        tests/support/sanitizer_options.cpp)
    link_libraries($<TARGET_OBJECTS:sanitizer_support>)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# These let the compiler vectorise plain loops. None of them changes a result.
set(SLICEWISE_VECTORISE -O3 -fno-math-errno -fno-trapping-math)
set(SLICEWISE_HIGHWAY_TARGETS
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# slicewise_library(NAME PATTERN... [LINK TARGET...]) makes the target slicewise_NAME of the files
# that match. So a new step, format or view needs no line in a CMake file.
function(slicewise_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
    add_library(slicewise_${name} STATIC ${sources})
    set_target_properties(slicewise_${name} PROPERTIES
        UNITY_BUILD ${SLICEWISE_UNITY} UNITY_BUILD_BATCH_SIZE 28)
    # From 3.31 on CMake would join CUDA files too, but their constants have the same short names.
    list(FILTER sources INCLUDE REGEX "[.]cu$")
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(slicewise_${name} PUBLIC ${arg_LINK})
endfunction()

# slicewise_loads_into_any_host(TARGET EXPORTS) is for a library that other programs load. MATLAB and
# conda bring their own libstdc++, which may be years older than the compiler's. So the library has a
# private copy, which the version script EXPORTS hides, and no oneTBB, which needs the system's.
function(slicewise_loads_into_any_host target exports)
    set_target_properties(${target} PROPERTIES SLICEWISE_WITHOUT_TBB ON LINK_DEPENDS ${exports})
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    if(NOT SLICEWISE_SANITIZE) # A sanitizer must see the calls into libstdc++.
        target_link_options(${target} PRIVATE -static-libstdc++)
    endif()
endfunction()
