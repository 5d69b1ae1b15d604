slicewise_library(cuda *.cpp *.cu LINK slicewise_core CUDA::cudart_static ${CMAKE_DL_LIBS})
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
set_source_files_properties(compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS "SLICEWISE_CUDA_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\";SLICEWISE_CUDA_HEADERS=\"${cuda_headers}\"")
