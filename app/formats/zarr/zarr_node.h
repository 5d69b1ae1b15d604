#pragma once

#include "app/io/input_file.h"

#include <QJsonObject>

#include <filesystem>

namespace slicewise {

// A group or an array in a Zarr store of version 2 or 3.
class ZarrNode {
public:
    // The store's root. Throws InputError.
    explicit ZarrNode(const std::filesystem::path& folder);

    // Nothing if no node lies there. It fails if the path leads out of the store.
    std::optional<ZarrNode> child(const QString& path) const;
    // The same, but it also fails if there is none.
    ZarrNode namedChild(const QString& path) const;
    // The nodes that lie directly in a group, by the values of their names.
    std::vector<ZarrNode> children() const;

    const std::filesystem::path& folder() const { return m_folder; }
    std::string pathInStore() const;
    bool isArray() const { return m_isArray; }
    bool isVersion3() const { return m_isVersion3; }
    const QJsonObject& metadata() const { return m_metadata; }
    const QJsonObject& attributes() const { return m_attributes; }
    // OME-Zarr 0.5 has its attributes under one key, and 0.4 among the others.
    QJsonObject ome() const { return m_attributes["ome"].toObject(m_attributes); }
    const std::vector<std::string>& files() const { return m_files; } // Those of its metadata.

    [[noreturn]] void fail(const std::string& cause) const;

private:
    ZarrNode(std::filesystem::path folder, std::filesystem::path root);

    std::filesystem::path m_folder;
    std::filesystem::path m_root; // With its links followed.
    bool m_isArray = false;
    bool m_isVersion3 = false;
    QJsonObject m_metadata;
    QJsonObject m_attributes;
    std::vector<std::string> m_files;
};

// Also takes the bare NaN and Infinity that Python writes, as strings. Throws InputError.
QJsonObject readZarrJson(const std::string& path);

} // namespace slicewise
