#pragma once

#include "gpu/core/descriptor.h"

#include <QString>

#include <map>

namespace slicewise::watch {

// Takes the output of a program that the window starts. It is a file without a name, and not a
// pipe, which would kill the program if slicewise went first.
class ProgramOutput {
public:
    ProgramOutput(); // Throws an Error.

    // For a Launch. The program gets no input.
    std::map<int, int> streams() const;

    // The last few kilobytes. The room of all before them is given back.
    QString tail() const;

private:
    Descriptor m_nothing;
    Descriptor m_file;
};

} // namespace slicewise::watch
