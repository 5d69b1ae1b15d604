#include "app/io/hdf5_handle.h"
#include "app/io/readers/array_axes.h"

#include <fmt/core.h>
extern "C" {
#include <lzf.h>
}

#include <algorithm>

namespace slicewise {
namespace {

using Sizes = std::vector<hsize_t>;

Extents lengthsOf(hid_t space)
{
    Sizes sizes(std::max(0, H5Sget_simple_extent_ndims(space)));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    return {sizes.begin(), sizes.end()};
}

// h5py keeps booleans as an enumeration.
std::optional<PixelType> pixelTypeOf(hid_t type)
{
    using enum StoredType::Kind;
    const auto bits = static_cast<int>(8 * H5Tget_size(type));
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
        return StoredType{H5Tget_sign(type) == H5T_SGN_NONE ? Unsigned : Signed, bits}.pixelType();
    case H5T_FLOAT:
        return StoredType{Float, bits}.pixelType();
    case H5T_ENUM:
        if (bits == 8 && H5Tget_nmembers(type) == 2)
            return PixelType::UInt8;
        return pixelTypeOf(Hdf5Handle(H5Tget_super(type)).get());
    default:
        return std::nullopt;
    }
}

herr_t listDataSet(hid_t file, const char* name, const H5L_info_t* link, void* list)
{
    const Hdf5Handle set(link->type == H5L_TYPE_EXTERNAL ? -1 : H5Dopen2(file, name, H5P_DEFAULT));
    const Hdf5Handle type(H5Dget_type(set.get()));
    if (!type.isValid() || H5Tget_class(type.get()) == H5T_STRING)
        return 0;
    ListedArray array{std::string("/") + name, lengthsOf(Hdf5Handle(H5Dget_space(set.get())).get()),
                      ""};
    if (const auto pixels = pixelTypeOf(type.get())) {
        array.type = pixelTypeNames.nameOf(*pixels);
    } else {
        const bool isComplex = H5Tget_class(type.get()) == H5T_COMPOUND
                               && H5Tget_nmembers(type.get()) == 2
                               && H5Tget_member_class(type.get(), 0) == H5T_FLOAT;
        array.type = isComplex ? "complex" : "records";
        array.refusal = isComplex ? "holds complex numbers" : "holds records, not plain numbers";
    }
    if (!array.lengths.empty())
        static_cast<std::vector<ListedArray>*>(list)->push_back(array);
    return 0;
}

class DataSet final : public ArrayStore {
public:
    DataSet(FilePointer file, hid_t hdf5, const std::string& name)
        : m_file(std::move(file)),
          m_set(H5Dopen2(hdf5, name.c_str(), H5P_DEFAULT)),
          m_creation(H5Dget_create_plist(m_set.get())),
          m_type(pixelTypeOf(Hdf5Handle(H5Dget_type(m_set.get())).get()).value())
    {
        for (int i = 0; i < H5Pget_nfilters(m_creation.get()); ++i) {
            std::array<char, 64> filter{};
            const H5Z_filter_t number =
                H5Pget_filter2(m_creation.get(), i, nullptr, nullptr, nullptr, filter.size(),
                               filter.data(), nullptr);
            if (H5Zfilter_avail(number) <= 0) {
                m_file->fail(fmt::format("it is compressed with HDF5 filter {} ({}), whose plug-in "
                                         "is not installed or not in HDF5_PLUGIN_PATH",
                                         number, filter.data()));
            }
        }
    }

    PixelType type() const { return m_type; }

    Extents chunk(std::size_t rank) const
    {
        Sizes sizes(rank, 1);
        if (H5Pget_layout(m_creation.get()) == H5D_CHUNKED)
            H5Pget_chunk(m_creation.get(), static_cast<int>(rank), sizes.data());
        return {sizes.begin(), sizes.end()};
    }

    // As h5py's dims[i].label sets them.
    std::string labels() const
    {
        const Hdf5Handle attribute(H5Aopen(m_set.get(), "DIMENSION_LABELS", H5P_DEFAULT));
        const Hdf5Handle type(H5Aget_type(attribute.get()));
        std::vector<char*> labels(lengthOf(attribute));
        if (H5Tis_variable_str(type.get()) <= 0
            || H5Aread(attribute.get(), type.get(), labels.data()) < 0)
            return {};
        std::string letters;
        for (char* label : labels) {
            letters += label ? label : "?";
            H5free_memory(label);
        }
        return letters;
    }

    // As Fiji's and ilastik's plug-ins write it.
    Calibration calibration() const
    {
        const Hdf5Handle attribute(H5Aopen(m_set.get(), "element_size_um", H5P_DEFAULT));
        std::array<double, 3> zyx{};
        if (lengthOf(attribute) != zyx.size()
            || H5Aread(attribute.get(), H5T_NATIVE_DOUBLE, zyx.data()) < 0)
            return {};
        return {zyx[2], zyx[1], zyx[0], "µm"};
    }

    void read(const Slab& slab, std::byte* to) const override
    {
        const Sizes start(slab.start.begin(), slab.start.end());
        const Sizes lengths(slab.lengths.begin(), slab.lengths.end());
        const Hdf5Handle inFile(H5Dget_space(m_set.get()));
        const Hdf5Handle inMemory(H5Screate_simple(int(lengths.size()), lengths.data(), nullptr));
        if (H5Sselect_hyperslab(inFile.get(), H5S_SELECT_SET, start.data(), nullptr, lengths.data(),
                                nullptr)
                < 0
            || H5Dread(m_set.get(), hdf5TypeOf(m_type), inMemory.get(), inFile.get(), H5P_DEFAULT,
                       to)
                   < 0)
            m_file->fail("its data is damaged or cut off");
    }

private:
    static std::size_t lengthOf(const Hdf5Handle& attribute)
    {
        const Hdf5Handle space(H5Aget_space(attribute.get()));
        return std::max<hssize_t>(0, H5Sget_simple_extent_npoints(space.get()));
    }

    FilePointer m_file;
    Hdf5Handle m_set; // It keeps its file open.
    Hdf5Handle m_creation;
    PixelType m_type;
};

// h5py's own filter, which HDF5 lacks. Its third setting is the size of a chunk.
std::size_t decodeLzf(unsigned /*flags*/, std::size_t settingCount, const unsigned* settings,
                      std::size_t bytes, std::size_t* bufferBytes, void** buffer)
{
    const unsigned room = settingCount > 2 ? settings[2] : 0;
    std::unique_ptr<void, herr_t (*)(void*)> decoded(H5allocate_memory(room, false), H5free_memory);
    const unsigned length = decoded ? lzf_decompress(*buffer, bytes, decoded.get(), room) : 0;
    if (length > 0) {
        decoded.reset(std::exchange(*buffer, decoded.release()));
        *bufferBytes = room;
    }
    return length;
}

NewSource openHere(const Opening& opening)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0); // Locks fail on many clusters' file systems.
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decodeLzf};
    H5Zregister(&lzf);
    const Hdf5Handle file(H5Fopen(opening.file->path().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    std::vector<ListedArray> arrays;
    if (H5Lvisit(file.get(), H5_INDEX_NAME, H5_ITER_INC, listDataSet, &arrays) < 0)
        opening.file->fail("the HDF5 file is damaged or cut off");
    std::vector<Choice> choices;
    const ListedArray& array = arrays[chooseArray(arrays, opening, choices)];

    auto set = std::make_unique<DataSet>(opening.file, file.get(), array.name);
    const Calibration calibration = set->calibration();
    const ArrayLayout layout{.axes =
                                 nameAxes(array.lengths, Convention::NumPy, opening, set->labels()),
                             .type = storedTypeOf(set->type()),
                             .chunk = set->chunk(array.lengths.size())};
    NewSource source = openArray("hdf5", opening.file, layout, std::move(set));
    source->info().calibration = calibration;
    source->info().choices = choices;
    source->info().chosen = array.name;
    return withAxes(source, layout.axes, opening);
}

} // namespace

// A block of the user's own may come before the mark.
NewSource openHdf5(const Opening& opening)
{
    constexpr std::string_view mark = "\x89HDF\r\n\x1A\n";
    constexpr std::uint64_t longestUserBlock = 1 << 20;
    for (std::uint64_t at = 0; at <= longestUserBlock; at = std::max<std::uint64_t>(512, 2 * at)) {
        if (opening.file->textUpTo(at, mark.size()) == mark)
            return openIsolated(openHere, opening, "the HDF5 library");
    }
    return nullptr;
}

} // namespace slicewise
