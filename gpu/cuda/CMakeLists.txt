slicewise_library(cuda
    callers_card.cpp check.cpp cuda_device.cpp cuda_memory.cpp cuda_queue.cpp
    diagnosis.cpp gate.cu
    edges_kernel.cpp edges_general.cu edges_packed.cu
    pointwise_kernel.cpp pointwise.cu analysis.cu
    resize_kernel.cpp resize_pass.cu
    smooth_kernel.cpp smooth.cu
    compiler.cpp module_cache.cpp stencil_kernel.cpp table_kernel.cpp
    strip_schedule.cpp strip_tables.cpp strip_edges.cu strip_resize.cu strip_sum.cu
    LINK slicewise_stencil CUDA::cudart_static ${CMAKE_DL_LIBS})
set_source_files_properties(compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS SLICEWISE_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
