find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

slicewise_library(test_support
    support/reference.cpp support/stacks.cpp gpu/backends/accuracy.cpp
    LINK slicewise_backends slicewise_io slicewise_lab slicewise_options)

# slicewise_test(PATH [ON cpu|cuda...] [LINK TARGET...]) builds PATH.cpp and runs it once for each
# back end. The runs on CUDA have the label gpu.
function(slicewise_test path)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ON;LINK")
    cmake_path(GET path FILENAME program)
    add_executable(${program} ${path}.cpp)
    target_link_libraries(${program} PRIVATE slicewise_test_support Qt6::Test ${arg_LINK})
    target_compile_options(${program} PRIVATE -O1)
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    if(NOT arg_ON)
        set(arg_ON cpu)
    endif()
    foreach(backend IN LISTS arg_ON)
        string(REGEX REPLACE "^tst_" "" name ${program})
        if(backend STREQUAL cuda)
            string(APPEND name ".gpu")
        endif()
        add_test(NAME ${name} COMMAND ${program})
        set_tests_properties(${name} PROPERTIES
            ENVIRONMENT SLICEWISE_TEST_BACKEND=${backend}
            ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}
            SKIP_REGULAR_EXPRESSION "initTestCase\\(\\) No (GPU|corpus):")
        if(backend STREQUAL cuda)
            set_property(TEST ${name} PROPERTY LABELS gpu)
            set_property(TEST ${name} APPEND PROPERTY RESOURCE_LOCK gpu)
        endif()
        # Only one window can have the keyboard.
        if(slicewise_ui IN_LIST arg_LINK OR program STREQUAL tst_commands)
            set_property(TEST ${name} APPEND PROPERTY RESOURCE_LOCK display)
        endif()
    endforeach()
endfunction()

slicewise_test(app/cli/tst_commands ON cpu cuda LINK Qt6::Gui TIFF::TIFF)
add_dependencies(tst_commands slicewise)
slicewise_test(app/io/tst_corpus_files)
slicewise_test(app/io/tst_files LINK Qt6::Gui)
slicewise_test(gpu/backends/tst_corpus_results ON cpu cuda)
slicewise_test(gpu/backends/tst_cuda_against_cpu ON cuda)
slicewise_test(gpu/backends/tst_hard_inputs ON cpu cuda)
slicewise_test(gpu/backends/tst_huge_plane ON cpu cuda)
slicewise_test(gpu/backends/tst_known_results ON cpu cuda)
slicewise_test(gpu/backends/tst_properties ON cpu cuda LINK rapidcheck)
slicewise_test(gpu/core/tst_pipeline)
slicewise_test(gpu/core/tst_plan)
slicewise_test(gpu/lab/tst_loop_code)
if(SLICEWISE_HAS_CUDA)
    target_compile_definitions(tst_loop_code PRIVATE NVCC="${CMAKE_CUDA_COMPILER}")
endif()
slicewise_test(gpu/lab/tst_race ON cpu cuda)
slicewise_test(gpu/lab/tst_verdict LINK slicewise_report)
slicewise_test(ui/tst_compare_view ON cpu cuda LINK slicewise_ui)
slicewise_test(ui/tst_explore_view ON cpu cuda LINK slicewise_ui)
slicewise_test(ui/tst_lab ON cpu cuda LINK slicewise_ui)
slicewise_test(ui/tst_opening LINK slicewise_ui)
slicewise_test(ui/tst_recording LINK slicewise_ui)
target_compile_definitions(tst_recording PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

# Some packagings of CUDA leave CUPTI out.
if(TARGET CUDA::cupti)
    slicewise_test(gpu/interop/tst_display_copies ON cuda LINK slicewise_ui CUDA::cupti)
    slicewise_test(gpu/core/tst_meter_against_cupti ON cuda LINK CUDA::cupti)
endif()

add_test(NAME explore_view.scaled COMMAND tst_explore_view)
set_tests_properties(explore_view.scaled PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=1.5
    RESOURCE_LOCK display)

add_executable(bench_kernels bench/bench_kernels.cpp)
target_link_libraries(bench_kernels PRIVATE slicewise_test_support)
add_executable(bench_lab bench/bench_lab.cpp)
target_link_libraries(bench_lab PRIVATE slicewise_ui)
