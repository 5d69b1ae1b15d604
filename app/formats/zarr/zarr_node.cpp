#include "app/formats/zarr/zarr_node.h"

#include "app/io/file_sets/file_names.h"
#include "gpu/core/error.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <fmt/core.h>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& path)
{
    std::error_code unknown;
    return fs::exists(path, unknown);
}

bool isNode(const fs::path& folder)
{
    return std::ranges::any_of(std::array{"zarr.json", ".zarray", ".zgroup", ".zattrs"},
                               [&](const char* name) { return isThere(folder / name); });
}

fs::path withLinksFollowed(const fs::path& path)
{
    std::error_code unknown;
    return fs::weakly_canonical(fs::absolute(path, unknown), unknown);
}

bool liesWithin(const fs::path& root, const fs::path& path)
{
    const fs::path relative = withLinksFollowed(path).lexically_relative(root);
    return !relative.empty() && *relative.begin() != "..";
}

} // namespace

ZarrNode::ZarrNode(const fs::path& folder) : ZarrNode(folder, withLinksFollowed(folder)) { }

ZarrNode::ZarrNode(fs::path folder, fs::path root)
    : m_folder(std::move(folder)),
      m_root(std::move(root)),
      m_isVersion3(isThere(m_folder / "zarr.json"))
{
    const auto read = [this](const char* name) {
        return isThere(m_folder / name) ? readZarrJson(m_files.emplace_back(m_folder / name))
                                        : QJsonObject();
    };
    if (m_isVersion3) {
        m_metadata = read("zarr.json");
        m_isArray = m_metadata.value("node_type") == "array";
        m_attributes = m_metadata.value("attributes").toObject();
    } else {
        m_isArray = isThere(m_folder / ".zarray");
        m_metadata = read(m_isArray ? ".zarray" : ".zgroup");
        m_attributes = read(".zattrs");
    }
    const int expected = m_isVersion3 ? 3 : 2;
    if (const int version = m_metadata.value("zarr_format").toInt(expected); version != expected)
        fail(fmt::format("it says that it is of Zarr version {}, and is laid out as {}", version,
                         expected));
}

std::optional<ZarrNode> ZarrNode::child(const QString& path) const
{
    const fs::path folder = m_folder / path.toStdString();
    if (path.startsWith('/') || path.contains("://") || path.contains(QChar::Null)
        || path.split('/').contains("..") || !liesWithin(m_root, folder))
        fail(fmt::format("its metadata names \"{}\", which lies outside the store",
                         path.toStdString()));
    return isNode(folder) ? std::optional(ZarrNode(folder, m_root)) : std::nullopt;
}

ZarrNode ZarrNode::namedChild(const QString& path) const
{
    std::optional<ZarrNode> node = child(path);
    if (!node)
        fail(fmt::format("its metadata names \"{}\", which is missing", path.toStdString()));
    return std::move(*node);
}

std::vector<ZarrNode> ZarrNode::children() const
{
    std::vector<std::string> paths;
    std::error_code error;
    for (fs::directory_iterator entry(m_folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (std::error_code unknown; !entry->is_symlink(unknown) && isNode(entry->path()))
            paths.push_back(entry->path());
    }
    if (error)
        fail(error.message());
    std::vector<FileName> names = parseNames(paths);
    sortByValue(names);
    std::vector<ZarrNode> nodes;
    nodes.reserve(names.size());
    for (const FileName& name : names)
        nodes.push_back({name.path, m_root});
    return nodes;
}

std::string ZarrNode::pathInStore() const
{
    return withLinksFollowed(m_folder).lexically_relative(m_root);
}

void ZarrNode::fail(const std::string& cause) const
{
    throw InputError(cannotRead(m_folder, cause));
}

QJsonObject readZarrJson(const std::string& path)
{
    static const QRegularExpression bareNumber(
        R"("(?:[^"\\]++|\\.)*+"(*SKIP)(*F)|(NaN|-?Infinity))");
    const InputFile file(path);
    if (constexpr std::uint64_t mostBytes = 32 << 20; file.size() > mostBytes)
        file.fail("it is longer than 32 MiB, which no Zarr metadata is");
    QString text = QString::fromStdString(file.text(0, file.size()));
    QJsonParseError problem{};
    const auto document =
        QJsonDocument::fromJson(text.replace(bareNumber, R"("\1")").toUtf8(), &problem);
    if (problem.error != QJsonParseError::NoError)
        file.fail("its JSON is damaged (" + problem.errorString().toStdString() + ")");
    return document.object();
}

} // namespace slicewise
