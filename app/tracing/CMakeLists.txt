pkg_check_modules(Dw REQUIRED IMPORTED_TARGET libdw)
slicewise_library(tracing *.cpp LINK slicewise_backends slicewise_lab slicewise_trace PkgConfig::Dw Qt6::Core)
target_compile_definitions(slicewise_tracing PRIVATE SLICEWISE_LIBRARY_FROM_PROGRAM="${library_folder}")
