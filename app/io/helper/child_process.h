#pragma once

#include "gpu/core/descriptor.h"

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace slicewise {

struct ChildCommand {
    std::string program; // A name without a slash is looked for on the path. No shell is involved.
    std::vector<std::string> arguments;
    std::string name = program; // As lists of processes show it.
};

// A program that works for this one, and is killed with this object. Ctrl+C does not reach it, so
// that its end is never taken for a crash.
class ChildProcess {
public:
    // The map gives the descriptors that it gets under the numbers 0 to 3. A standard stream that
    // it lacks is /dev/null. Throws std::system_error.
    ChildProcess(const ChildCommand& command, const std::map<int, int>& descriptors);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    // Waits for its end. True if it has exited with 0.
    bool succeeds();

private:
    pid_t m_process = 0;
    std::optional<int> m_status;
};

// Both ends of a stream to or from a child.
struct ChildStream {
    ChildStream(); // Throws std::system_error.

    // How long sending and receiving wait for the child. 0 is for ever.
    void setPatience(double seconds) const;

    Descriptor own;
    Descriptor childs; // To be closed once the child has it.
};

// These return false if the other end has gone, or has kept them waiting too long.
bool sendAll(int socket, const void* data, std::size_t bytes);
bool receiveAll(int socket, void* data, std::size_t bytes);

} // namespace slicewise
