#include "app/io/readers/hdf5_links.h"
#include "app/io/readers/hdf5_listing.h"

#include <fmt/core.h>
extern "C" {
#include <lzf.h>
}

#include <algorithm>

namespace slicewise {
namespace {

using Sizes = std::vector<hsize_t>;

class Hdf5DataSet final : public ArrayStore {
public:
    // MATLAB counts the axes from the other end.
    Hdf5DataSet(FilePointer file, hid_t hdf5, const std::string& name, bool isReversed)
        : m_file(std::move(file)),
          m_set(H5Dopen2(hdf5, name.c_str(), H5P_DEFAULT)),
          m_creation(H5Dget_create_plist(m_set.get())),
          m_type(pixelTypeOf(Hdf5Handle(H5Dget_type(m_set.get())).get()).value()),
          m_isReversed(isReversed)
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
        return inOrder<Extents>(sizes);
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
        const auto start = inOrder<Sizes>(slab.start);
        const auto lengths = inOrder<Sizes>(slab.lengths);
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
    template <class To, class From>
    To inOrder(const From& byAxis) const
    {
        return m_isReversed ? To(byAxis.rbegin(), byAxis.rend()) : To(byAxis.begin(), byAxis.end());
    }

    static std::size_t lengthOf(const Hdf5Handle& attribute)
    {
        const Hdf5Handle space(H5Aget_space(attribute.get()));
        return std::max<hssize_t>(0, H5Sget_simple_extent_npoints(space.get()));
    }

    FilePointer m_file;
    Hdf5Handle m_set; // It keeps its file open.
    Hdf5Handle m_creation;
    PixelType m_type;
    bool m_isReversed;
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

Hdf5Handle openWithFilters(const InputFile& file)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decodeLzf};
    H5Zregister(&lzf);
    return Hdf5Handle(H5Fopen(file.path().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
}

Hdf5Listing listOrFail(const Hdf5Handle& hdf5, const InputFile& file)
{
    std::optional<Hdf5Listing> listing = listDataSets(hdf5.get());
    if (!listing)
        file.fail("the HDF5 file is damaged or cut off");
    return std::move(*listing);
}

std::string missingText(std::span<const std::string> files)
{
    return "files that are missing or unreadable: " + firstFewOf(files);
}

void noteLinks(StackInfo& info, const Hdf5Links& links, const std::string& path)
{
    info.linkedFiles = links.files;
    if (!links.missingSources.empty()) {
        info.warnings.push_back(
            fmt::format("Parts of \"{}\" hold only its fill value, because they are in {}.", path,
                        missingText(links.missingSources)));
    }
}

NewSource openHdf5Here(const Opening& opening)
{
    const Hdf5Handle file = openWithFilters(*opening.file);
    const Hdf5Listing listing = listOrFail(file, *opening.file);
    const std::vector<ListedArray>& arrays = listing.arrays;
    if (arrays.empty() && !listing.missingFiles.empty())
        opening.file->fail("it links to " + missingText(listing.missingFiles));
    std::vector<Choice> choices;
    const ListedArray& array = arrays[chooseArray(arrays, opening, choices)];

    auto set = std::make_unique<Hdf5DataSet>(opening.file, file.get(), array.name, false);
    const Calibration calibration = set->calibration();
    const ArrayLayout layout{.axes =
                                 nameAxes(array.lengths, Convention::NumPy, opening, set->labels()),
                             .type = storedTypeOf(set->type()),
                             .chunk = set->chunk(array.lengths.size())};
    NewSource source = openArray("hdf5", opening.file, layout, std::move(set));
    source->info().calibration = calibration;
    source->info().choices = choices;
    source->info().chosen = array.name;
    if (!listing.missingFiles.empty()) {
        source->info().warnings.push_back(fmt::format("\"{}\" links to {}.", opening.file->path(),
                                                      missingText(listing.missingFiles)));
    }
    noteLinks(source->info(), followLinks(file.get(), array.name), opening.file->path());
    return withAxes(source, layout.axes, opening);
}

} // namespace

NewSource openForeignMat(const Opening& opening)
{
    const Hdf5Handle file = openWithFilters(*opening.file);
    if (!file.isValid() || !hasPaddedMatClasses(file.get()))
        return nullptr;
    std::vector<ListedArray> arrays;
    std::vector<std::string> paths;
    for (ListedArray& array : listOrFail(file, *opening.file).arrays) {
        if (!isMatArray(file.get(), array.name))
            continue;
        paths.push_back(array.name);
        array.name.erase(0, 1);
        std::ranges::replace(array.name, '/', '.');
        std::ranges::reverse(array.lengths);
        arrays.push_back(std::move(array));
    }
    if (arrays.empty()) {
        opening.file->fail("it holds no array of numbers outside cells and struct arrays, which "
                           "are not read from files of hdf5storage or h5py");
    }
    std::vector<Choice> choices;
    const std::size_t chosen = chooseArray(arrays, opening, choices);
    const Extents& lengths = arrays[chosen].lengths;

    auto set = std::make_unique<Hdf5DataSet>(opening.file, file.get(), paths[chosen], true);
    const ArrayLayout layout{.axes = nameAxes(lengths, Convention::Matlab, opening),
                             .type = storedTypeOf(set->type()),
                             .isColumnMajor = true,
                             .countsFromFirst = true,
                             .chunk = set->chunk(lengths.size())};
    NewSource source = openArray("mat", opening.file, layout, std::move(set));
    source->info().choices = choices;
    source->info().chosen = choices[chosen].name;
    noteLinks(source->info(), followLinks(file.get(), paths[chosen]), opening.file->path());
    return withAxes(source, layout.axes, opening);
}

// A block of the user's own may come before the mark.
NewSource openHdf5(const Opening& opening)
{
    constexpr std::string_view mark = "\x89HDF\r\n\x1A\n";
    constexpr std::uint64_t longestUserBlock = 1 << 20;
    for (std::uint64_t at = 0; at <= longestUserBlock; at = std::max<std::uint64_t>(512, 2 * at)) {
        if (opening.file->textUpTo(at, mark.size()) == mark)
            return openIsolated(openHdf5Here, opening, "the HDF5 library");
    }
    return nullptr;
}

} // namespace slicewise
