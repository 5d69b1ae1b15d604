# The libraries that enter a watched program.

function(slicewise_injected name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_library(slicewise_${name} MODULE channel.cpp ${sources})
    set_target_properties(slicewise_${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ${SLICEWISE_UNITY})
    target_include_directories(slicewise_${name} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    # A sanitizer cannot enter a program that was built without it, and dlsym must end in a jump.
    target_compile_options(slicewise_${name} PRIVATE -O2 -fno-sanitize=all)
    target_link_options(slicewise_${name} PRIVATE -fno-sanitize=all LINKER:-z,nodelete,-Bsymbolic)
    slicewise_loads_into_any_host(slicewise_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}/exports.map)
endfunction()

slicewise_injected(reuse)

# Some packagings of CUDA leave CUPTI out.
if(TARGET CUDA::cupti)
    pkg_check_modules(Unwind REQUIRED IMPORTED_TARGET libunwind)
    slicewise_injected(observer)
    get_target_property(cupti CUDA::cupti IMPORTED_LOCATION)
    cmake_path(GET cupti PARENT_PATH cupti_folder)
    set_target_properties(slicewise_observer PROPERTIES
        BUILD_RPATH ${cupti_folder} INSTALL_RPATH $ORIGIN)
    target_include_directories(slicewise_observer SYSTEM PRIVATE ${XxHash_INCLUDE_DIRS}
        $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
    # libunwind has functions for exceptions too, which must not take the place of GCC's.
    target_link_libraries(slicewise_observer PRIVATE gcc_s PkgConfig::Unwind)
endif()
