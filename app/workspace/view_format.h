#pragma once

#include "app/report/json_field.h"
#include "app/workspace/opened.h"

#include <QJsonObject>

namespace slicewise {

// A key that the window remembers from one run to the next.
struct SettingKey {
    explicit SettingKey(const char* key) : name(key) { }

    // The value must be one of these names, which must outlive the key.
    template <class Value, std::size_t Count>
    SettingKey(const char* key, const Names<Value, Count>& names)
        : name(key),
          choices(names.joined(", ")),
          accepts([&names](const std::string& text) { return names.find(text).has_value(); })
    {
    }

    const char* name;
    std::string choices;
    std::function<bool(const std::string& text)> accepts; // Empty if any value will do.
};

// What one view keeps in files. Any member may be left empty. The functions run on any thread.
struct ViewFormat {
    // The view's keys at the top of a workspace file. read() throws an Error for what is wrong.
    // Files that are older than the view lack its keys, and must still open.
    std::vector<std::string_view> workspaceKeys = {};
    void (*read)(const JsonField& workspace, ViewParts& parts) = nullptr;
    void (*write)(const ViewParts& parts, QJsonObject& workspace) = nullptr;

    // Calls edit for each recipe in the view's part, so that its files can move with the workspace.
    void (*editRecipes)(ViewParts& parts, const std::function<void(Recipe&)>& edit) = nullptr;

    // Opens a JSON file of the view's own, or returns nothing for one of another kind.
    std::optional<Opened> (*openFile)(const QJsonObject& json, const std::string& path) = nullptr;

    std::vector<SettingKey> settings = {};
};

#define SLICEWISE_DECLARE_FORMAT(Title, name) ViewFormat formatOf##Title();
SLICEWISE_VIEWS(SLICEWISE_DECLARE_FORMAT)
#undef SLICEWISE_DECLARE_FORMAT

// In the order of the list of views.
inline std::array<ViewFormat, viewCount> viewFormats()
{
#define SLICEWISE_FORMAT(Title, name) formatOf##Title(),
    return {SLICEWISE_VIEWS(SLICEWISE_FORMAT)};
#undef SLICEWISE_FORMAT
}

} // namespace slicewise
