slicewise_library(cuda *.cpp *.cu LINK slicewise_core CUDA::cudart_static ${CMAKE_DL_LIBS})
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
set_source_files_properties(compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS "SLICEWISE_CUDA_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\";SLICEWISE_CUDA_HEADERS=\"${cuda_headers}\"")
target_include_directories(slicewise_cuda PRIVATE ${XxHash_INCLUDE_DIRS})

# Generated kernels include every folder that is called device, and these portable headers.
file(GLOB device_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/gpu/fusion/device/* ${PROJECT_SOURCE_DIR}/gpu/steps/*/device/*)
list(APPEND device_headers gpu/core/arithmetic.h gpu/core/modes.h gpu/core/pixel_type.h
    gpu/core/portable.h gpu/fusion/layout.h gpu/steps/convert/range_map.h
    gpu/steps/edges/square_sum.h gpu/steps/gray/gray_value.h gpu/steps/median/keys.h
    gpu/steps/resize/resize_arguments.h)
list(TRANSFORM device_headers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE device_header_files)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedHeaders.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/device_headers.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS ${device_header_files} ${embed} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DHEADERS=${device_headers}"
        -DOUTPUT=${embedded} -P ${embed})
target_sources(slicewise_cuda PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
