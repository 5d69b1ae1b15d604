slicewise_library(stencil cuda_expression.cpp cuda_source.cpp parser.cpp tokens.cpp
    LINK slicewise_core)
target_compile_options(slicewise_stencil PRIVATE -O1)
