find_package(BZip2 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(ChunkCodecs REQUIRED IMPORTED_TARGET blosc liblz4 liblzma)
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(Hdf5 REQUIRED IMPORTED_TARGET hdf5)
pkg_check_modules(Lzf REQUIRED IMPORTED_TARGET liblzf)
pkg_check_modules(Matio REQUIRED IMPORTED_TARGET matio)
pkg_check_modules(OpenJpeg REQUIRED IMPORTED_TARGET libopenjp2>=2.5)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)

# Debian's CMake files for these two insist on programs from packages that nothing here needs.
function(find_plain_library target header folders)
    find_path(${target}_INCLUDE_DIR ${header} PATH_SUFFIXES ${folders} REQUIRED)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${${target}_INCLUDE_DIR})
    foreach(name IN LISTS ARGN)
        find_library(${name}_LIBRARY ${name} REQUIRED)
        target_link_libraries(${target} INTERFACE ${${name}_LIBRARY})
    endforeach()
endfunction()

find_plain_library(Gdcm gdcmImageReader.h "gdcm-3.0;gdcm-3.2" gdcmMSFF gdcmDSED gdcmDICT gdcmCommon)
find_plain_library(Nifti nifti2_io.h nifti nifti2)

set(FORMAT_LIBRARIES Gdcm Nifti PkgConfig::Deflate PkgConfig::Hdf5 PkgConfig::Lzf PkgConfig::Matio
    PkgConfig::ChunkCodecs PkgConfig::OpenJpeg PkgConfig::Zstd BZip2::BZip2 TIFF::TIFF ZLIB::ZLIB)
