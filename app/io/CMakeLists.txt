set(formats ${PROJECT_SOURCE_DIR}/app/formats)
slicewise_library(io *.cpp */*.cpp ${formats}/*.cpp ${formats}/*/*.cpp
    LINK slicewise_core fmt::fmt Qt6::Gui)
target_link_libraries(slicewise_io PRIVATE ${FORMAT_LIBRARIES} TBB::tbb)
target_link_options(slicewise_io INTERFACE LINKER:--wrap=main) # See helper/helper_main.cpp.
target_compile_definitions(slicewise_io PRIVATE QT_NO_KEYWORDS) # oneTBB has an emit of its own.
file(RELATIVE_PATH data_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/slicewise)
target_compile_definitions(slicewise_io PRIVATE SLICEWISE_DATA_FROM_PROGRAM="${data_folder}")
file(CREATE_LINK ${formats}/microscopes/python ${PROJECT_BINARY_DIR}/python_readers SYMBOLIC)
target_precompile_headers(slicewise_io PRIVATE
    <QString> <fmt/format.h> <algorithm> <filesystem> <functional> <map> <mutex> <set> <span>)

# Each folder is compiled as one unit, so a format's local names cannot clash with another's.
set_target_properties(slicewise_io PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources slicewise_io SOURCES)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

# Only the files below touch each pixel. The rest are quicker to build with less optimisation.
target_compile_options(slicewise_io PRIVATE -O1)
set_source_files_properties(
    convert.cpp halve.cpp stored_type.cpp file_sets/folded_parts.cpp
    ${formats}/tiff/jpeg2000.cpp ${formats}/video/mp4_writer.cpp ${formats}/zarr/zarr_codecs.cpp
    ${formats}/samples/samples.cpp ${formats}/pictures/picture_source.cpp
    PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
