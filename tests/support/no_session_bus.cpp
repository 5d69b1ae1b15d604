// Linked into sanitized programs. A menu bar asks for the session bus, and without an address
// libdbus forks to start one. The child then waits for ever if another thread held a lock of the
// sanitizer's allocator, which GCC 12 does not guard across a fork as glibc does its own.

#include <cstdlib>

namespace {

[[gnu::constructor]] void disableSessionBus()
{
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
}

} // namespace
