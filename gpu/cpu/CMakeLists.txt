slicewise_library(cpu analysis_kernel.cpp chain_kernel.cpp cpu_device.cpp cpu_memory.cpp
    edge_rows.cpp resize_rows.cpp row_ops.cpp smooth_rows.cpp stencil_ops.cpp stencil_rows.cpp
    thin_resize_kernel.cpp
    LINK slicewise_core PkgConfig::Highway)

# The kernels run on oneTBB, except in a target that has the property SLICEWISE_WITHOUT_TBB.
slicewise_library(threads_tbb threads_tbb.cpp LINK TBB::tbb)
slicewise_library(threads_pool threads_pool.cpp LINK Threads::Threads)
target_link_libraries(slicewise_cpu INTERFACE
    $<IF:$<BOOL:$<TARGET_PROPERTY:SLICEWISE_WITHOUT_TBB>>,slicewise_threads_pool,slicewise_threads_tbb>)

# These let the compiler vectorise the plain loops. None of them changes a result.
set_source_files_properties(row_ops.cpp thin_resize_kernel.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
set_source_files_properties(row_ops.cpp stencil_ops.cpp PROPERTIES
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
