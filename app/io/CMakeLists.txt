set(readers
    arranged_planes.cpp array_axes.cpp array_source.cpp concatenated_files.cpp dicom_pixels.cpp
    dicom_place.cpp dicom_series.cpp dicom_source.cpp dicom_tags.cpp dicom_values.cpp
    dicom_volume.cpp file_array.cpp file_names.cpp folder.cpp folder_series.cpp formats.cpp
    hdf5_attributes.cpp hdf5_data_set.cpp hdf5_links.cpp hdf5_listing.cpp hdf5_source.cpp
    hdf5_volumes.cpp isolated_source.cpp joined_files.cpp joined_parts.cpp jpeg_damage.cpp
    mat_source.cpp mrc_source.cpp named_axes.cpp nifti_source.cpp npy_source.cpp ome_source.cpp
    ome_xml.cpp palette.cpp picture_source.cpp plane_order.cpp planes_array.cpp raw_source.cpp
    samples.cpp survey.cpp tiff_acquisition.cpp tiff_block.cpp tiff_chain.cpp tiff_checksum.cpp
    tiff_handle.cpp tiff_page.cpp tiff_pages.cpp tiff_pixel_size.cpp tiff_series.cpp tiff_source.cpp
    tiff_values.cpp zlib_stream.cpp)
set(writers
    imagej_layout.cpp mat_frame.cpp mat_writer.cpp npy_writer.cpp output_folder.cpp png_writer.cpp
    tiff_directory.cpp tiff_writer.cpp)
list(TRANSFORM readers PREPEND readers/)
list(TRANSFORM writers PREPEND writers/)

slicewise_library(io
    convert.cpp gzip_file.cpp helper_pool.cpp imagej_description.cpp input.cpp input_file.cpp
    input_text.cpp mapped_planes.cpp npy_header.cpp output_file.cpp output_record.cpp parallel.cpp
    plane_groups.cpp plane_source.cpp plane_writer.cpp resident_memory.cpp selection.cpp
    stack_info.cpp stored_type.cpp units.cpp
    ${readers} ${writers}
    LINK slicewise_core fmt::fmt Qt6::Gui)
target_link_libraries(slicewise_io PRIVATE
    Gdcm Nifti PkgConfig::Deflate PkgConfig::Hdf5 PkgConfig::Lzf PkgConfig::Matio
    PkgConfig::Zstd TBB::tbb TIFF::TIFF ZLIB::ZLIB)
target_compile_definitions(slicewise_io PRIVATE QT_NO_KEYWORDS) # oneTBB has an emit of its own.
target_precompile_headers(slicewise_io PRIVATE
    <QString> <fmt/format.h> <algorithm> <filesystem> <functional> <map> <mutex> <set> <span>)

# Only these touch each pixel. The rest are quicker to build with less.
target_compile_options(slicewise_io PRIVATE -O1)
set_source_files_properties(
    convert.cpp stored_type.cpp readers/samples.cpp readers/picture_source.cpp
    PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
