#include "app/formats/common/choices.h"
#include "app/formats/hdf5/hdf5_attributes.h"
#include "app/formats/hdf5/hdf5_format.h"
#include "app/formats/hdf5/hdf5_links.h"
#include "app/formats/hdf5/hdf5_volumes.h"
#include "app/io/mapped_planes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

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
        info.noteMissing(
            fmt::format("Parts of \"{}\" hold only its fill value, because they are in {}.", path,
                        missingText(links.missingSources)));
    }
}

// The voxel size as Fiji's and ilastik's plug-ins write it, with x last.
Calibration elementSizeOf(hid_t dataSet)
{
    std::vector<double> sizes = numbersIn(dataSet, "element_size_um");
    if (sizes.size() != 2 && sizes.size() != 3)
        return {};
    std::ranges::reverse(sizes);
    sizes.resize(3);
    return {sizes[0], sizes[1], sizes[2], "µm"};
}

// Scales the values by netCDF's convention. A scaled no-data value could be a true one, so it
// becomes NaN.
NewSource unpacked(NewSource source, hid_t dataSet)
{
    const auto numberOr = [&](const char* name, std::optional<double> absent) {
        const std::vector<double> numbers = numbersIn(dataSet, name);
        return numbers.size() == 1 ? numbers[0] : absent;
    };
    const StoredType stored = storedTypeOf(source->info().shape.type);
    std::optional<double>& noData = source->info().noData;
    noData = numberOr("_FillValue", numberOr("missing_value", std::nullopt));
    if (noData.value_or(0) < 0 && stored.kind == StoredType::Kind::Unsigned)
        *noData += std::ldexp(1.0, stored.bits);
    const Rescale rescale{*numberOr("scale_factor", 1), *numberOr("add_offset", 0)};
    if (rescale == Rescale())
        return source;
    const PixelType type = rescale.typeFor(source->info().shape.type);
    return mapValues(withNoDataAsNan(std::move(source)), type,
                     [rescale](double value) { return value * rescale.slope + rescale.intercept; });
}

NewSource openDataSet(const Opening& opening, hid_t file, const std::vector<ListedArray>& arrays)
{
    std::vector<Choice> choices;
    const ListedArray& array = arrays[chooseArray(arrays, opening, choices)];
    auto set = std::make_unique<Hdf5DataSet>(opening.file, file, array.name, false);
    const hid_t handle = set->handle();
    const std::size_t rank = array.lengths.size();
    const ArrayLayout layout{.axes = nameAxes(trueLengthsOf(file, array), Convention::NumPy,
                                              opening, statedAxesOf(handle, rank)),
                             .type = trueTypeOf(file, array.name, *set),
                             .chunk = set->chunk(rank)};
    NewSource source = unpacked(openArray("hdf5", opening.file, layout, std::move(set)), handle);
    source->info().calibration = elementSizeOf(handle);
    source->info().choices = choices;
    source->info().chosen = array.name;
    return withAxes(source, layout.axes, opening);
}

// A block of the user's own may come before the mark.
Match recogniseHdf5(const Opening& opening)
{
    constexpr std::string_view mark = "\x89HDF\r\n\x1A\n";
    constexpr std::uint64_t longestUserBlock = 1 << 20;
    for (std::uint64_t at = 0; at <= longestUserBlock; at = std::max<std::uint64_t>(512, 2 * at)) {
        if (opening.file->textUpTo(at, mark.size()) == mark)
            return Match::Yes;
    }
    return Match::No;
}

NewSource openHdf5(const Opening& opening)
{
    const Hdf5Handle file = openWithFilters(*opening.file);
    const Hdf5Listing listing = listOrFail(file, *opening.file);
    if (listing.arrays.empty() && !listing.missingFiles.empty())
        opening.file->fail("it links to " + missingText(listing.missingFiles));
    std::vector<std::string> dataSets;
    NewSource source = openVolumes(opening, file.get(), listing.arrays, dataSets);
    if (!source)
        source = openDataSet(opening, file.get(), listing.arrays);
    StackInfo& info = source->info();
    if (!listing.missingFiles.empty()) {
        const std::string sentence = fmt::format("\"{}\" links to {}.", opening.file->path(),
                                                 missingText(listing.missingFiles));
        // A data set that the user has named is whole, whatever else the file lacks.
        if (opening.options.variable.empty() || !dataSets.empty())
            info.noteMissing(sentence);
        else
            info.warnings.push_back(sentence);
    }
    noteLinks(info, followLinks(file.get(), dataSets.empty() ? std::vector{info.chosen} : dataSets),
              opening.file->path());
    return source;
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
    noteLinks(source->info(), followLinks(file.get(), {paths[chosen]}), opening.file->path());
    return withAxes(source, layout.axes, opening);
}

Format hdf5Format()
{
    return {.name = "hdf5",
            .title = "HDF5",
            .endings = {".h5", ".hdf5", ".ims"},
            .mimeType = "application/x-hdf",
            .recognise = recogniseHdf5,
            .read = openHdf5,
            .fragileLibrary = "the HDF5 library"};
}

} // namespace slicewise
