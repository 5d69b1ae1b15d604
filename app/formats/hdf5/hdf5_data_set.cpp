#include "app/formats/hdf5/hdf5_data_set.h"

#include "app/formats/hdf5/hdf5_listing.h"

#include <fmt/core.h>
#include <zstd.h>
extern "C" {
#include <lzf.h>
}

namespace slicewise {
namespace {

using Sizes = std::vector<hsize_t>;

// Puts what the decoder makes of a chunk in its place. A length of 0 tells HDF5 of a failure.
template <class Decode>
std::size_t replaceChunk(void** buffer, std::size_t* bufferBytes, std::size_t room, Decode decode)
{
    std::unique_ptr<void, herr_t (*)(void*)> decoded(H5allocate_memory(room, false), H5free_memory);
    const std::size_t length = decoded ? decode(decoded.get()) : 0;
    if (length > 0) {
        decoded.reset(std::exchange(*buffer, decoded.release()));
        *bufferBytes = room;
    }
    return length;
}

// h5py's own filter. Its third setting is the size of a chunk.
std::size_t decodeLzf(unsigned /*flags*/, std::size_t settingCount, const unsigned* settings,
                      std::size_t bytes, std::size_t* bufferBytes, void** buffer)
{
    const unsigned room = settingCount > 2 ? settings[2] : 0;
    return replaceChunk(buffer, bufferBytes, room,
                        [&](void* to) { return lzf_decompress(*buffer, bytes, to, room); });
}

std::size_t decodeZstd(unsigned /*flags*/, std::size_t /*settingCount*/,
                       const unsigned* /*settings*/, std::size_t bytes, std::size_t* bufferBytes,
                       void** buffer)
{
    const unsigned long long room = ZSTD_getFrameContentSize(*buffer, bytes);
    if (room > UINT32_MAX) // No chunk is larger, and the codes of errors are.
        return 0;
    return replaceChunk(buffer, bufferBytes, room, [&](void* to) {
        const std::size_t length = ZSTD_decompress(to, room, *buffer, bytes);
        return ZSTD_isError(length) ? 0 : length;
    });
}

} // namespace

Hdf5Handle openWithFilters(const InputFile& file)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decodeLzf};
    const H5Z_class2_t zstd{H5Z_CLASS_T_VERS, 32015, 0, 1, "zstd", nullptr, nullptr, decodeZstd};
    H5Zregister(&lzf);
    H5Zregister(&zstd);
    return Hdf5Handle(H5Fopen(file.path().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
}

Hdf5DataSet::Hdf5DataSet(FilePointer file, hid_t hdf5, const std::string& name, bool isReversed)
    : m_file(std::move(file)),
      m_set(H5Dopen2(hdf5, name.c_str(), H5P_DEFAULT)),
      m_creation(H5Dget_create_plist(m_set.get())),
      m_type(pixelTypeOf(Hdf5Handle(H5Dget_type(m_set.get())).get()).value()),
      m_isReversed(isReversed)
{
    for (int i = 0; i < H5Pget_nfilters(m_creation.get()); ++i) {
        std::array<char, 64> filter{};
        const H5Z_filter_t number = H5Pget_filter2(m_creation.get(), i, nullptr, nullptr, nullptr,
                                                   filter.size(), filter.data(), nullptr);
        if (H5Zfilter_avail(number) <= 0) {
            m_file->fail(fmt::format("it is compressed with HDF5 filter {} ({}), whose plug-in "
                                     "is not installed or not in HDF5_PLUGIN_PATH",
                                     number, filter.data()));
        }
    }
}

Extents Hdf5DataSet::chunk(std::size_t rank) const
{
    Sizes sizes(rank, 1);
    if (H5Pget_layout(m_creation.get()) == H5D_CHUNKED)
        H5Pget_chunk(m_creation.get(), static_cast<int>(rank), sizes.data());
    return inOrder<Extents>(sizes);
}

void Hdf5DataSet::read(const Slab& slab, std::byte* to) const
{
    const auto start = inOrder<Sizes>(slab.start);
    const auto lengths = inOrder<Sizes>(slab.lengths);
    const Hdf5Handle inFile(H5Dget_space(m_set.get()));
    const Hdf5Handle inMemory(H5Screate_simple(int(lengths.size()), lengths.data(), nullptr));
    if (H5Sselect_hyperslab(inFile.get(), H5S_SELECT_SET, start.data(), nullptr, lengths.data(),
                            nullptr)
            < 0
        || H5Dread(m_set.get(), hdf5TypeOf(m_type), inMemory.get(), inFile.get(), H5P_DEFAULT, to)
               < 0) {
        m_file->fail(H5Pget_nfilters(m_creation.get()) > 0
                         ? "its data is damaged or cut off, or of a kind that its filter's plug-in "
                           "cannot decode"
                         : "its data is damaged or cut off");
    }
}

} // namespace slicewise
