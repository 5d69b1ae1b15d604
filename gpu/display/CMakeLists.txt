slicewise_library(display frame_exchange.cpp host_writer.cpp presenter.cpp texture.cpp
    LINK slicewise_core OpenGL::OpenGL)
