#include "app/formats/hdf5/hdf5_links.h"

#include <QStringList>

#include <climits>
#include <filesystem>
#include <map>
#include <set>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

// For HDF5's functions that give a text's length if they are given no buffer.
template <class Get>
std::string textFrom(Get get)
{
    std::string text(std::max<ssize_t>(0, get(nullptr, 0)), '\0');
    get(text.data(), text.size() + 1);
    return text;
}

// The files that exist where HDF5 looks for a name. The variable may list more folders.
std::vector<fs::path> placesOf(const fs::path& name, const fs::path& namedIn, const char* variable)
{
    const fs::path folder = fs::absolute(namedIn).parent_path();
    const fs::path relative = name.is_absolute() ? name.filename() : name;
    std::vector<fs::path> places{name, folder / relative, relative};
    for (QString prefix : qEnvironmentVariable(variable).split(':', Qt::SkipEmptyParts)) {
        prefix.replace("${ORIGIN}", QString::fromStdString(folder));
        places.push_back(prefix.toStdString() / relative);
    }
    std::vector<fs::path> found;
    for (const fs::path& place : places) {
        std::error_code absent;
        if (fs::is_regular_file(place, absent))
            found.push_back(fs::absolute(place));
    }
    return found;
}

// In the names of virtual sources, %b stands for the number of a block and %% for a per cent sign.
std::string withBlock(const std::string& pattern, int block)
{
    std::string name;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == '%' && pattern[++i] == 'b')
            name += std::to_string(block);
        else
            name += pattern[i];
    }
    return name;
}

class LinkWalk {
public:
    // Whether the data set is there.
    bool follow(hid_t file, const std::string& dataSet)
    {
        const Hdf5Handle access(H5Pcreate(H5P_DATASET_ACCESS));
        H5Pset_elink_cb(access.get(), noteLink, this);
        const Hdf5Handle set(H5Dopen2(file, dataSet.c_str(), access.get()));
        if (!set.isValid())
            return false;
        const fs::path own =
            textFrom([&](char* to, std::size_t room) { return H5Fget_name(set.get(), to, room); });
        const Hdf5Handle creation(H5Dget_create_plist(set.get()));
        noteRawStorage(creation.get(), own);
        for (const auto& [sourceFile, sourceSet] : virtualSourcesOf(creation.get()))
            followSource(sourceFile, sourceSet, own);
        return true;
    }

    Hdf5Links links() const
    {
        return {{m_files.begin(), m_files.end()}, {m_missing.begin(), m_missing.end()}};
    }

private:
    using Source = std::pair<std::string, std::string>; // A file, and a data set in it.

    static std::set<Source> virtualSourcesOf(hid_t creation)
    {
        std::size_t count = 0;
        if (H5Pget_layout(creation) != H5D_VIRTUAL || H5Pget_virtual_count(creation, &count) < 0)
            return {};
        std::set<Source> sources;
        for (std::size_t i = 0; i < count; ++i) {
            const auto nameBy = [&](auto get) {
                return textFrom(
                    [&](char* to, std::size_t room) { return get(creation, i, to, room); });
            };
            sources.emplace(nameBy(H5Pget_virtual_filename), nameBy(H5Pget_virtual_dsetname));
        }
        return sources;
    }

    static herr_t noteLink(const char* from, const char* /*group*/, const char* to,
                           const char* /*object*/, unsigned* /*flags*/, hid_t /*access*/,
                           void* walk)
    {
        static_cast<LinkWalk*>(walk)->note(placesOf(to, from, "HDF5_EXT_PREFIX"));
        return 0;
    }

    void note(const std::vector<fs::path>& files) { m_files.insert(files.begin(), files.end()); }

    void noteRawStorage(hid_t creation, const fs::path& own)
    {
        for (int i = 0; i < H5Pget_external_count(creation); ++i) {
            std::array<char, PATH_MAX + 1> name{};
            if (H5Pget_external(creation, i, PATH_MAX, name.data(), nullptr, nullptr) >= 0)
                note(placesOf(name.data(), own, "HDF5_EXTFILE_PREFIX"));
        }
    }

    // A numbered source stands for as many blocks as there are, so none of them counts as missing.
    void followSource(const std::string& file, const std::string& dataSet, const fs::path& own)
    {
        const auto at = [&](int block) {
            return Source(withBlock(file, block), withBlock(dataSet, block));
        };
        if (at(0) == at(1)) {
            if (!followBlock(at(0), own))
                m_missing.insert(at(0).first);
            return;
        }
        int block = 0;
        while (followBlock(at(block), own))
            ++block;
    }

    // Whether the block is there.
    bool followBlock(const Source& source, const fs::path& own)
    {
        const auto& [name, dataSet] = source;
        const std::vector<fs::path> places =
            name == "." ? std::vector{own} : placesOf(name, own, "HDF5_VDS_PREFIX");
        note(places);
        bool isThere = false;
        for (const fs::path& place : places) {
            // Sources may lead back to each other.
            const auto [visit, isNew] =
                m_visits.try_emplace({fs::weakly_canonical(place), dataSet}, true);
            if (isNew) {
                const Hdf5Handle file(H5Fopen(place.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
                visit->second = follow(file.get(), dataSet);
            }
            isThere = isThere || visit->second;
        }
        return isThere;
    }

    std::map<Source, bool> m_visits;
    std::set<std::string> m_files;
    std::set<std::string> m_missing;
};

} // namespace

Hdf5Links followLinks(hid_t file, const std::vector<std::string>& dataSets)
{
    LinkWalk walk;
    for (const std::string& dataSet : dataSets)
        walk.follow(file, dataSet);
    return walk.links();
}

} // namespace slicewise
