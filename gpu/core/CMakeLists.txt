slicewise_library(core *.cpp)
if(SLICEWISE_HAS_CUDA)
    target_compile_definitions(slicewise_core PUBLIC SLICEWISE_HAS_CUDA)
endif()
