slicewise_library(stencil *.cpp ../steps/stencil/*.cpp LINK slicewise_core)
target_compile_options(slicewise_stencil PRIVATE -O1)
