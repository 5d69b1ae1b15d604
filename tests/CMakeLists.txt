find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# Every test program links all the kernels, which takes the usual linker seconds.
find_program(MOLD mold)
if(MOLD AND NOT SLICEWISE_SANITIZE)
    add_link_options(-fuse-ld=mold)
endif()

slicewise_library(test_support
    support/reference.cpp support/reference_volumes.cpp support/stacks.cpp gpu/backends/accuracy.cpp
    LINK slicewise_backends slicewise_io slicewise_lab TBB::tbb)
if(SLICEWISE_HAS_CUDA)
    target_link_libraries(slicewise_test_support PUBLIC CUDA::cudart_static)
endif()

add_library(qt_handovers OBJECT support/qt_handovers.cpp)
target_link_libraries(qt_handovers PRIVATE Qt6::Core)
if(SLICEWISE_SANITIZE STREQUAL thread)
    target_link_libraries(slicewise_test_support INTERFACE $<TARGET_OBJECTS:qt_handovers>)
    add_dependencies(slicewise_test_support qt_handovers)
    target_link_options(slicewise_test_support INTERFACE
        LINKER:--wrap=_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv
        LINKER:--wrap=_ZN11QThreadPool5startESt8functionIFvvEEi
        LINKER:--wrap=_ZN11QThreadPoolD1Ev)
else()
    set_target_properties(qt_handovers PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Most of a test's compile time goes on Qt's headers, so the tests share two precompiled sets.
# Qt would define each test's own folders, which no shared header can have.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)
function(add_precompiled_headers target)
    add_executable(${target} support/no_tests.cpp)
    target_link_libraries(${target} PRIVATE slicewise_test_support Qt6::Test)
    target_compile_options(${target} PRIVATE -O1)
    target_precompile_headers(${target} PRIVATE ${ARGN} <QTest> <QJsonArray> <QJsonDocument>
        <QJsonObject> <QProcess> <QTemporaryDir> <filesystem> <fstream> <random> <set> <thread>)
endfunction()
add_precompiled_headers(test_headers)
add_precompiled_headers(window_test_headers <QtWidgets> <QOpenGLWidget>)
target_link_libraries(window_test_headers PRIVATE Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)

# slicewise_test(PATH [ON cpu|cuda...] [LINK TARGET...]) builds PATH.cpp and runs it once for each
# back end. The runs on CUDA have the label gpu.
function(slicewise_test path)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ON;LINK")
    cmake_path(GET path FILENAME program)
    add_executable(${program} ${path}.cpp)
    target_link_libraries(${program} PRIVATE slicewise_test_support Qt6::Test ${arg_LINK})
    target_compile_options(${program} PRIVATE -O1)
    target_compile_definitions(${program} PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
    # Without include paths moc reads only this file, which is many times quicker than AUTOMOC.
    set(moc ${CMAKE_CURRENT_BINARY_DIR}/${program}.moc)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${path}.cpp)
    add_custom_command(OUTPUT ${moc} DEPENDS ${source} COMMAND Qt6::moc -i ${source} -o ${moc}
        $<$<BOOL:${SLICEWISE_HAS_CUDA}>:-DSLICEWISE_HAS_CUDA> COMMAND_EXPAND_LISTS)
    target_sources(${program} PRIVATE ${moc})
    target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    if(slicewise_ui IN_LIST arg_LINK)
        target_precompile_headers(${program} REUSE_FROM window_test_headers)
    else()
        target_precompile_headers(${program} REUSE_FROM test_headers)
    endif()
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
            ENVIRONMENT "SLICEWISE_TEST_BACKEND=${backend};SLICEWISE_KERNEL_CACHE=${PROJECT_BINARY_DIR}/kernels"
            ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}
            SKIP_REGULAR_EXPRESSION "initTestCase\\(\\) No (GPU|corpus):")
        if(backend STREQUAL cuda)
            set_property(TEST ${name} PROPERTY LABELS gpu)
            set_property(TEST ${name} APPEND PROPERTY RESOURCE_LOCK gpu)
        endif()
        # Only one window can have the keyboard.
        if(slicewise_ui IN_LIST arg_LINK OR program MATCHES "commands|first_release")
            set_property(TEST ${name} APPEND PROPERTY RESOURCE_LOCK display)
        endif()
    endforeach()
endfunction()

# slicewise_pytest(PATH) runs PATH.py with the system's Python, for which ./run installs the modules.
# With PEERS it runs in the environment that ./run makes of peers/requirements.txt.
function(slicewise_pytest path)
    set(python /usr/bin/python3)
    if(PEERS IN_LIST ARGN)
        set(python ${PROJECT_SOURCE_DIR}/build/peers/bin/python)
    endif()
    string(REGEX REPLACE ".*test_" "" name ${path})
    add_test(NAME ${name}
        COMMAND ${python} -B -m pytest -rs ${CMAKE_CURRENT_SOURCE_DIR}/${path}.py)
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "No (ImageJ|samples)"
        ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endfunction()

add_subdirectory(app/formats)
add_subdirectory(app/io)
add_subdirectory(app/stream)
add_subdirectory(ui)

slicewise_test(app/cli/tst_commands ON cpu cuda LINK Qt6::Gui)
slicewise_test(app/cli/tst_process ON cpu cuda)
slicewise_test(app/cli/tst_abuse)
slicewise_test(app/cli/tst_first_release)
slicewise_test(app/cli/tst_requests)
add_dependencies(tst_requests slicewise)
slicewise_test(app/cli/tst_linked_inputs LINK PkgConfig::Hdf5)
foreach(program IN ITEMS tst_abuse tst_commands tst_first_release tst_linked_inputs tst_process)
    add_dependencies(${program} slicewise)
endforeach()
slicewise_test(app/machine/tst_heap LINK slicewise_app)
slicewise_test(app/worker/tst_job_slots LINK slicewise_app)
slicewise_test(app/workspace/tst_saved_files LINK slicewise_app)
slicewise_test(gpu/analysis/tst_analysis ON cpu cuda)
slicewise_test(gpu/volume/tst_render ON cpu cuda)
slicewise_test(gpu/api/tst_api ON cpu cuda LINK slicewise_api)
slicewise_test(gpu/backends/tst_corpus_results ON cpu cuda)
slicewise_test(gpu/backends/tst_cuda_against_cpu ON cuda)
slicewise_test(gpu/backends/tst_hard_inputs ON cpu cuda)
slicewise_test(gpu/backends/tst_huge_plane ON cpu cuda)
slicewise_test(gpu/backends/tst_known_results ON cpu cuda)
slicewise_test(gpu/backends/tst_precision ON cpu cuda)
slicewise_test(gpu/backends/tst_thin_planes ON cpu cuda)
slicewise_test(gpu/backends/tst_properties ON cpu cuda LINK rapidcheck)
slicewise_test(gpu/engine/tst_pipeline)
slicewise_test(gpu/recipe/tst_plan)
slicewise_test(gpu/recipe/tst_steps_text)
slicewise_test(gpu/steps/tst_step_lists ON cpu cuda LINK rapidcheck)
slicewise_test(gpu/steps/tst_without_float64)
slicewise_test(gpu/cpu/tst_threads)
set_target_properties(tst_threads PROPERTIES SLICEWISE_WITHOUT_TBB ON)
slicewise_test(gpu/cuda/tst_launch_budget)
if(SLICEWISE_HAS_CUDA)
    slicewise_test(gpu/cuda/tst_bounded_launches ON cuda)
    slicewise_test(gpu/cuda/tst_compiled_kernels)
endif()
slicewise_test(gpu/fusion/tst_fusion ON cpu cuda)
target_sources(tst_fusion PRIVATE gpu/fusion/emulated_device.cpp)
set_source_files_properties(gpu/fusion/emulated_device.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "SOURCES=\"${PROJECT_SOURCE_DIR}\";HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
slicewise_test(gpu/lab/tst_race ON cpu cuda)
slicewise_test(gpu/lab/tst_ragged ON cpu cuda)
slicewise_test(gpu/lab/tst_verdict LINK slicewise_report)
slicewise_test(gpu/recipe/tst_typing)

# A step's own suite needs no line here.
file(GLOB step_suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gpu/steps/*/tst_*.cpp)
foreach(suite IN LISTS step_suites)
    cmake_path(REMOVE_EXTENSION suite)
    slicewise_test(${suite} ON cpu cuda)
endforeach()

slicewise_test(gpu/steps/tst_known_steps ON cpu cuda)
slicewise_test(gpu/expression/tst_stencil_text)

slicewise_library(fuzz_targets fuzz/targets.cpp LINK slicewise_app)
slicewise_test(fuzz/tst_fuzz_inputs LINK slicewise_fuzz_targets)
add_library(fuzz_entry OBJECT fuzz/fuzz.cpp)
if(SLICEWISE_SANITIZE MATCHES fuzzer)
    add_executable(fuzz $<TARGET_OBJECTS:fuzz_entry>)
    target_link_libraries(fuzz PRIVATE slicewise_fuzz_targets -fsanitize=fuzzer)
endif()

slicewise_library(recorded_trace gpu/trace/recorded_trace.cpp LINK slicewise_report slicewise_tracing z)
add_executable(record_trace gpu/trace/record_trace.cpp)
target_link_libraries(record_trace PRIVATE slicewise_recorded_trace)
slicewise_test(gpu/trace/tst_findings LINK slicewise_recorded_trace)
slicewise_test(gpu/trace/tst_rules LINK slicewise_trace)

# Some packagings of CUDA leave CUPTI out.
if(TARGET CUDA::cupti)
    add_subdirectory(gpu/inject)
    slicewise_pytest(gpu/inject/test_reuse)
    slicewise_pytest(app/cli/test_watch)
    set_property(TEST reuse watch APPEND PROPERTY LABELS unsanitized)
    set_tests_properties(watch PROPERTIES RESOURCE_LOCK display)
    slicewise_test(gpu/display/tst_display_copies ON cuda LINK slicewise_ui CUDA::cupti)
    slicewise_test(gpu/engine/tst_meter_against_cupti ON cuda LINK CUDA::cupti)
    slicewise_test(gpu/api/tst_api_on_the_gpu ON cuda LINK slicewise_api CUDA::cupti)
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME api.installed COMMAND ${here}/gpu/api/installed.sh ${PROJECT_BINARY_DIR}
    $<$<BOOL:${SLICEWISE_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}>)
add_test(NAME installed COMMAND ${here}/install/installed_program.sh ${PROJECT_BINARY_DIR})
set_tests_properties(installed PROPERTIES RESOURCE_LOCK display)
foreach(backend IN ITEMS cpu cuda)
    string(REPLACE "python.cuda" "python.gpu" name python.${backend})
    add_test(NAME ${name} COMMAND ${here}/app/python/run.sh ${PROJECT_BINARY_DIR} ${backend})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800 SKIP_RETURN_CODE 77 RESOURCE_LOCK "display;gpu")
endforeach()
set_property(TEST python.gpu PROPERTY LABELS gpu)
foreach(suite IN ITEMS arrays imagej outputs parts reports steps volumes)
    slicewise_pytest(app/cli/test_${suite})
endforeach()

slicewise_pytest(app/cli/test_memory_errors)
set_property(TEST memory_errors APPEND PROPERTY LABELS unsanitized)

foreach(suite IN ITEMS batches metadata split_jobs)
    slicewise_pytest(app/cli/test_${suite} PEERS)
endforeach()

add_library(nvidia_egl_vendor MODULE machines/nvidia_egl_vendor.cpp)
set(machine_facts BUILD_FOLDER=${PROJECT_BINARY_DIR} FIT_NVCC=${SLICEWISE_NVCC}
    NVIDIA_EGL_VENDOR=$<TARGET_FILE:nvidia_egl_vendor>
    QT_PLUGINS=${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS})
foreach(name IN ITEMS building displays hosts)
    add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -rs ${here}/machines/test_${name}.py)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${machine_facts}"
        ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(displays PROPERTIES RESOURCE_LOCK display)

function(release_test part)
    add_test(NAME release.${part} COMMAND /usr/bin/python3 -B ${here}/release/test_release.py
        ${PROJECT_BINARY_DIR} ${part})
endfunction()
release_test(commands)
release_test(c)
if(SLICEWISE_HAS_CUDA)
    slicewise_pytest(app/code/test_projects)
    set_property(TEST projects APPEND PROPERTY LABELS unsanitized)
    set_property(TEST projects APPEND PROPERTY ENVIRONMENT CUDACXX=${CMAKE_CUDA_COMPILER})
    add_executable(device_arrays ${PROJECT_SOURCE_DIR}/docs/examples/device_arrays.cu)
    target_link_libraries(device_arrays PRIVATE slicewise::slicewise)
    slicewise_test(gpu/api/tst_example ON cuda)
    add_dependencies(tst_example device_arrays)
endif()

find_program(OCTAVE octave-cli)
if(OCTAVE AND TARGET slicewise_octave AND NOT SLICEWISE_SANITIZE)
    foreach(name IN ITEMS mex mex.gpu)
        add_test(NAME ${name} COMMAND ${OCTAVE} --norc --no-history
            --path ${PROJECT_BINARY_DIR}/octave ${here}/app/mex/test_gateway.m)
    endforeach()
    set_tests_properties(mex PROPERTIES ENVIRONMENT SLICEWISE_TEST_BACKEND=cpu)
    set_tests_properties(mex.gpu PROPERTIES ENVIRONMENT SLICEWISE_TEST_BACKEND=cuda
        LABELS gpu RESOURCE_LOCK gpu SKIP_RETURN_CODE 77)
    release_test(mex)
    if(SLICEWISE_HAS_CUDA)
        add_subdirectory(app/mex)
    endif()
endif()

# A sanitizer cannot be loaded into a program that was built without it. The rest would be too slow.
set_property(TEST api.installed python.cpu building displays hosts huge_plane imagej release.c
    APPEND PROPERTY LABELS unsanitized)
if(SLICEWISE_SANITIZE)
    return()
endif()

add_executable(bench_kernels bench/bench_kernels.cpp)
target_link_libraries(bench_kernels PRIVATE slicewise_test_support)
foreach(program IN ITEMS bench_explore bench_lab bench_volume)
    add_executable(${program} bench/${program}.cpp)
    target_link_libraries(${program} PRIVATE slicewise_test_support slicewise_ui Qt6::Test)
    target_compile_options(${program} PRIVATE -O1) # All that they time is in the libraries.
    target_precompile_headers(${program} REUSE_FROM window_test_headers)
endforeach()
if(SLICEWISE_HAS_CUDA)
    add_executable(bench_plain bench/bench_plain.cpp)
    target_link_libraries(bench_plain PRIVATE slicewise_test_support)
endif()
