slicewise_library(cuda *.cpp *.cu LINK slicewise_core CUDA::cudart_static ${CMAKE_DL_LIBS})
set_source_files_properties(compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS SLICEWISE_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
