slicewise_library(display *.cpp LINK slicewise_core OpenGL::OpenGL)
if(SLICEWISE_HAS_CUDA)
    slicewise_library(interop interop/*.cpp interop/*.cu LINK slicewise_cuda slicewise_display)
endif()
