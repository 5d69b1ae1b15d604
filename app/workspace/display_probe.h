#pragma once

#include <memory>
#include <string>

struct xcb_connection_t;

namespace slicewise {

// Finds out whether a window can open here, where Qt would abort instead of saying so.
// Keep it until the Qt application is made: an X server resets when its last client leaves, and
// drops whoever is connecting then.
class DisplayProbe {
public:
    DisplayProbe();

    // Why no window can open, or nothing if one can.
    const std::string& problem() const { return m_problem; }

private:
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> m_connection;
    std::string m_problem;
};

} // namespace slicewise
