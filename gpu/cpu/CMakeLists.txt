slicewise_library(cpu cpu_*.cpp row_*.cpp LINK slicewise_core PkgConfig::Highway)

# The kernels run on oneTBB, except in a target that has the property SLICEWISE_WITHOUT_TBB.
if(TARGET TBB::tbb)
    slicewise_library(threads_tbb threads_tbb.cpp LINK TBB::tbb)
endif()
slicewise_library(threads_pool threads_pool.cpp LINK Threads::Threads)
target_link_libraries(slicewise_cpu INTERFACE
    $<IF:$<BOOL:$<TARGET_PROPERTY:SLICEWISE_WITHOUT_TBB>>,slicewise_threads_pool,slicewise_threads_tbb>)

set_source_files_properties(row_ops.cpp row_sobel.cpp PROPERTIES
    COMPILE_OPTIONS "${SLICEWISE_VECTORISE}" COMPILE_DEFINITIONS "${SLICEWISE_HIGHWAY_TARGETS}")
