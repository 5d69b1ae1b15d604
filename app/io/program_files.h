#pragma once

#include <filesystem>

namespace slicewise {

// A file that comes with the program. In a build it lies beside the program, and once that is
// installed, in the given folder, counted from the program's. Empty if it is in neither.
inline std::string fileOfProgram(const std::string& name, const std::filesystem::path& installedIn)
{
    std::error_code unknown;
    const auto program = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
    for (const auto& folder : {program, program / installedIn}) {
        if (exists(folder / name, unknown))
            return (folder / name).lexically_normal();
    }
    return {};
}

} // namespace slicewise
