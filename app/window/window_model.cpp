#include "app/window/window_model.h"

namespace slicewise {

WindowModel::WindowModel(DeviceChoice choice, const Recipe& recipe)
    : WindowModel([choice] { return openDevice(choice); }, recipe)
{
}

WindowModel::WindowModel(DeviceOpener open, const Recipe& recipe)
    : m_worker(std::move(open)), m_workspace(recipe)
{
#define SLICEWISE_CONTROLLER_MAKER(Title, name) make##Title##Controller,
    for (const auto make : {SLICEWISE_VIEWS(SLICEWISE_CONTROLLER_MAKER)})
        m_controllers.push_back(make({m_worker, m_workspace, m_exports}));
#undef SLICEWISE_CONTROLLER_MAKER
}

void WindowModel::setVisibleView(std::optional<View> view)
{
    for (const auto& each : m_controllers)
        each->setVisibleView(view);
}

void WindowModel::saveWorkspace(const std::string& path, View view,
                                const std::function<void()>& then)
{
    ViewParts parts;
    for (const auto& each : m_controllers)
        each->addParts(parts);
    m_workspace.save(path, view, parts, [this, parts, then] {
        for (const auto& each : m_controllers)
            each->noteSaved(parts);
        if (then)
            then();
    });
}

} // namespace slicewise
