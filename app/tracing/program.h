#pragma once

#include "gpu/inject/records.h"

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace slicewise::watch {

struct Launch {
    std::vector<std::string> command;
    std::string folder = {};                             // Empty for the current one.
    std::map<std::string, std::string> environment = {}; // On top of this process's.
    std::map<int, int> streams = {}; // Descriptors in place of standard streams, by their numbers.
    bool hasOwnGroup = false;        // A signal then reaches its children too.

    // The value that the program would get. Empty if there is none.
    std::string variable(const std::string& name) const;
};

struct Ending {
    int status = 0; // After a signal, 128 plus its number, as in a shell.
    int signal = 0;
    Nanoseconds time = 0;
};

// A user's program. It runs on when this object, or slicewise, has gone.
class Program {
public:
    // Throws an Error if it cannot be started.
    explicit Program(const Launch& launch);

    // For kill(). It is negative for a group.
    pid_t target() const { return m_hasOwnGroup ? -m_process : m_process; }

    // Nothing while it runs.
    std::optional<Ending> poll();

private:
    pid_t m_process = 0;
    bool m_hasOwnGroup;
    std::optional<Ending> m_ending;
};

// The path of a library that enters programs. Throws an Error that says why if there is none.
std::string injectedLibrary(const std::string& name);

} // namespace slicewise::watch
