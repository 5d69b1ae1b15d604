slicewise_library(cuda
    check.cpp cuda_device.cpp cuda_memory.cpp cuda_queue.cpp diagnosis.cpp gate.cu
    edges_kernel.cpp edges_general.cu edges_packed.cu
    pointwise_kernel.cpp pointwise.cu analysis.cu
    resize_kernel.cpp resize_pass.cu
    strip_schedule.cpp strip_tables.cpp strip_edges.cu strip_resize.cu strip_sum.cu
    LINK slicewise_core CUDA::cudart_static)
