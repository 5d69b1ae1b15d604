slicewise_library(options flags.cpp LINK slicewise_stencil CLI11::CLI11)
# CLI11 is slow to optimise, and parsing options takes no time anyway.
target_compile_options(slicewise_options PRIVATE -O0)
