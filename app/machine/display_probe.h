#pragma once

#include <memory>
#include <string>

class QString;
struct xcb_connection_t;

namespace slicewise {

// Finds a platform on which a window can open, where Qt would abort instead of saying that there is
// none, and leaves it in QT_QPA_PLATFORM. It tries those that the variable names, Wayland, then
// X11. Keep it until the Qt application is made: an X server resets when its last client leaves,
// and drops whoever is connecting then.
class DisplayProbe {
public:
    DisplayProbe();

    // Why no window can open, or nothing if one can.
    const std::string& problem() const { return m_problem; }

    // What to install for a platform that was passed over only for want of Qt's plug-in.
    const std::string& missingPlugins() const { return m_missingPlugins; }

private:
    // Why the platform's server cannot be reached, or nothing if it can or there is none to reach.
    std::string serverProblem(const QString& platform);

    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> m_connection;
    std::string m_problem;
    std::string m_missingPlugins;
};

} // namespace slicewise
