slicewise_library(cuda
    callers_card.cpp check.cpp cuda_device.cpp cuda_memory.cpp cuda_queue.cpp
    diagnosis.cpp gate.cu huge_page_memory.cpp
    edges_kernel.cpp edges_general.cu edges_packed.cu
    pointwise_kernel.cpp pointwise.cu analysis.cu
    resize_kernel.cpp resize_pass.cu thin_resize.cu
    smooth_kernel.cpp smooth.cu
    compiler.cpp module_cache.cpp stencil_kernel.cpp table_kernel.cpp
    strip_schedule.cpp strip_tables.cpp strip_edges.cu strip_resize.cu strip_sum.cu
    LINK slicewise_stencil CUDA::cudart_static ${CMAKE_DL_LIBS})
set_source_files_properties(compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS SLICEWISE_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")

# From 3.31 on CMake would join CUDA files too, but their constants have the same short names.
get_target_property(kernel_files slicewise_cuda SOURCES)
list(FILTER kernel_files INCLUDE REGEX "[.]cu$")
set_source_files_properties(${kernel_files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
