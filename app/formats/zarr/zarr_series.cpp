#include "app/formats/zarr/zarr_series.h"

#include "app/formats/zarr/ome_zarr.h"

#include <QJsonArray>
#include <fmt/core.h>

namespace slicewise {
namespace {

constexpr int deepestGroup = 16;
constexpr std::size_t mostListed = 100'000;

std::string joinedPath(const ZarrNode& group, const QString& path)
{
    return (std::filesystem::path(group.pathInStore()) / path.toStdString()).lexically_normal();
}

// A plate has thousands of fields, so none is opened to describe it.
void addFields(const ZarrNode& well, ZarrImages& found)
{
    const std::string place = well.pathInStore();
    for (const QJsonValue field : well.ome().value("well")["images"].toArray()) {
        const QString path = field["path"].toString();
        found.choices.push_back(
            {joinedPath(well, path),
             fmt::format("{}field {}", place == "." ? "" : "well " + place + ", ",
                         path.toStdString())});
    }
}

void addImages(const ZarrNode& group, int depth, ZarrImages& found)
{
    if (found.choices.size() > mostListed)
        group.fail("it lists more than 100,000 images. Open one of its folders");
    const QJsonObject ome = group.ome();
    if (ome.contains("plate")) {
        for (const QJsonValue well : ome["plate"]["wells"].toArray()) {
            if (const auto node = group.child(well["path"].toString()); !node)
                found.missing.push_back(well["path"].toString().toStdString());
            else if (node->ome().contains("well") && !node->ome().contains("plate"))
                addImages(*node, depth + 1, found);
        }
    } else if (ome.contains("well")) {
        addFields(group, found);
    } else if (isOmeImage(group)) {
        const std::string name = ome["multiscales"][0]["name"].toString().toStdString();
        found.choices.push_back(
            {depth == 0 ? "0" : group.pathInStore(), name.empty() ? "image" : name});
        const auto labels = group.child("labels");
        for (const QJsonValue label :
             labels ? labels->ome().value("labels").toArray() : QJsonArray())
            found.choices.push_back({joinedPath(*labels, label.toString()), "labels"});
    } else if (!group.isArray() && depth < deepestGroup) {
        for (const ZarrNode& child : group.children())
            addImages(child, depth + 1, found);
    }
}

void addArrays(const ZarrNode& node, int depth, std::vector<ZarrNode>& found)
{
    if (found.size() > mostListed)
        node.fail("its store holds more than 100,000 arrays. Open one of its folders");
    if (node.isArray()) {
        found.push_back(node);
    } else if (depth < deepestGroup) {
        for (const ZarrNode& child : node.children())
            addArrays(child, depth + 1, found);
    }
}

} // namespace

ZarrImages imagesIn(const ZarrNode& root)
{
    ZarrImages found;
    addImages(root, 0, found);
    return found;
}

std::vector<ZarrNode> arraysIn(const ZarrNode& root)
{
    std::vector<ZarrNode> found;
    addArrays(root, 0, found);
    return found;
}

} // namespace slicewise
