#include "app/workspace/display_probe.h"

#include <QByteArray>

#include <xcb/xcb.h>

namespace slicewise {

DisplayProbe::DisplayProbe() : m_connection(nullptr, xcb_disconnect)
{
    const QByteArray platform = qgetenv("QT_QPA_PLATFORM");
    if (!platform.isEmpty() && platform != "xcb")
        return;
    const std::string display = qgetenv("DISPLAY").toStdString();
    if (display.empty()) {
        const bool hasWayland =
            platform.isEmpty() && !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
        if (!hasWayland)
            m_problem = "There is no display: DISPLAY is not set.";
        return;
    }
    m_connection.reset(xcb_connect(nullptr, nullptr));
    if (xcb_connection_has_error(m_connection.get()))
        m_problem = "There is no display: \"" + display + "\" does not answer.";
}

} // namespace slicewise
