// Decides what a Zarr store is: one array, a group of arrays, or OME images.

#include "app/formats/arrays/array_axes.h"
#include "app/formats/common/choices.h"
#include "app/formats/zarr/ome_zarr.h"
#include "app/formats/zarr/zarr_format.h"
#include "app/formats/zarr/zarr_series.h"
#include "app/formats/zarr/zarr_store.h"
#include "gpu/core/number_text.h"

#include <QJsonArray>
#include <fmt/format.h>

namespace slicewise {
namespace {

// Names of no known axis are slices, if the rest make a picture.
std::string statedLetters(const ZarrNode& array)
{
    const QJsonValue names = array.isVersion3() ? array.metadata()["dimension_names"]
                                                : array.attributes()["_ARRAY_DIMENSIONS"];
    std::string letters;
    for (const QJsonValue name : names.toArray()) {
        const char letter = axisLetterFor(name.toString());
        letters += letter ? letter : 'z';
    }
    return letters;
}

// xarray packs values as netCDF does. In version 2 it takes the array's fill value for no data.
NewSource openPlainArray(const ZarrNode& node, const Opening& opening)
{
    ZarrArray array(node);
    const QJsonObject& attributes = node.attributes();
    const ArrayAxes axes = nameAxes(array.shape, Convention::NumPy, opening, statedLetters(node));
    const Rescale rescale{attributes["scale_factor"].toDouble(1),
                          attributes["add_offset"].toDouble(0)};
    const NewSource source = openZarrArray(std::move(array), axes, rescale);
    StackInfo& info = source->info();
    info.linkedFiles = node.files();
    const bool isPacked = attributes.contains("_ARRAY_DIMENSIONS") && rescale != Rescale();
    for (const QJsonValue& stated : {isPacked ? node.metadata()["fill_value"] : QJsonValue(),
                                     attributes["missing_value"], attributes["_FillValue"]}) {
        if (const auto value = zarrNumber(stated))
            info.noData = *value * rescale.slope + rescale.intercept;
    }
    return withAxes(source, axes, opening);
}

NewSource openOneOfTheArrays(const ZarrNode& root, const Opening& opening)
{
    const std::vector<ZarrNode> nodes = arraysIn(root);
    std::vector<ListedArray> arrays;
    for (const ZarrNode& node : nodes) {
        const QJsonObject& json = node.metadata();
        arrays.push_back(
            {node.pathInStore(), extentsFrom(json["shape"]),
             json[node.isVersion3() ? "data_type" : "dtype"].toString().toStdString()});
    }
    std::vector<Choice> choices;
    const std::size_t chosen = chooseArray(arrays, opening, choices);
    const NewSource source = openPlainArray(nodes[chosen], opening);
    source->info().choices = choices;
    source->info().chosen = choices[chosen].name;
    return source;
}

// A number that is no image's name counts the images.
NewSource openOneOfTheImages(const ZarrNode& root, const ZarrImages& images, const Opening& opening)
{
    const std::vector<Choice>& choices = images.choices;
    const std::string& wanted = opening.options.variable;
    const std::size_t number = parseNumber<std::size_t>(wanted).value_or(choices.size());
    const bool isCount =
        number < choices.size() && std::ranges::count(choices, wanted, &Choice::name) == 0;
    const std::size_t chosen = isCount ? number : choose(choices, wanted, 0, root.folder());
    const ZarrNode image = chosen == 0 && isOmeImage(root)
                               ? root
                               : root.namedChild(QString::fromStdString(choices[chosen].name));
    const NewSource source = openOmeImage(image, opening);
    offerSeries(source->info(), choices, chosen, wanted, root.folder());
    if (!images.missing.empty()) {
        source->info().warnings.push_back(fmt::format("Wells of \"{}\" are missing: {}.",
                                                      root.folder().string(),
                                                      firstFewOf(images.missing)));
    }
    return source;
}

[[noreturn]] void refuseUnfinished(const std::filesystem::path& store, const InputFile& job)
{
    const int count = readZarrJson(job.path())["parts"].toInt();
    std::vector<std::string> missing;
    for (const int part : unfinishedParts(store, count))
        missing.push_back(std::to_string(part));
    throw InputError(cannotRead(
        store, missing.empty()
                   ? "its last part was stopped as it finished the store. Run any part again"
                   : fmt::format("it is missing {} of its {} parts: {}. Run {} with --part",
                                 missing.size(), count, firstFewOf(missing),
                                 missing.size() == 1 ? "that" : "those")));
}

Match recogniseZarr(const Opening& opening)
{
    return matchIf(isFolderMark(opening.file->path()));
}

NewSource openZarr(const Opening& opening)
{
    const std::filesystem::path folder = std::filesystem::path(opening.file->path()).parent_path();
    if (opening.file->path().ends_with(partsJobFile))
        refuseUnfinished(folder.parent_path(), *opening.file);
    const ZarrNode root(folder.empty() ? "." : folder);
    if (root.isArray())
        return openPlainArray(root, opening);
    const ZarrImages images = imagesIn(root);
    return images.choices.empty() ? openOneOfTheArrays(root, opening)
                                  : openOneOfTheImages(root, images, opening);
}

} // namespace

Format zarrFormat()
{
    return {.name = "zarr",
            .title = "Zarr",
            .endings = {".zarr"},
            .folderMarks = {"zarr.json", ".zarray", ".zgroup", partsJobFile, ".zattrs"},
            .recognise = recogniseZarr,
            .read = openZarr,
            .writers = {zarrWriter()}};
}

} // namespace slicewise
