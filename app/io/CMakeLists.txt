slicewise_library(io
    input_file.cpp output_file.cpp plane_source.cpp plane_writer.cpp samples.cpp stored_type.cpp
    npy_header.cpp npy_source.cpp npy_writer.cpp
    picture_source.cpp
    tiff_handle.cpp tiff_page.cpp tiff_source.cpp tiff_writer.cpp
    LINK slicewise_core fmt::fmt Qt6::Gui TIFF::TIFF)
