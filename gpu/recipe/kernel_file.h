#pragma once

#include "gpu/core/extras.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace slicewise {

// A pixel type as a kernel's signature gives it: its own, or one that follows the step's input.
struct DeclaredType {
    enum class Kind { Fixed, In, Real };
    Kind kind = Kind::Fixed;
    PixelType fixed = PixelType::Float32;

    PixelType forInput(PixelType input) const;
};

// One argument of the user's kernel.
struct KernelArgument {
    enum class Role { Input, Output, Slice, Parameter, Array };
    Role role = Role::Parameter;
    std::string name;
    DeclaredType type = {};
    std::optional<double> fallback = {}; // A parameter's default.
};

// The text of a kernel's file, and what its signature says. Reading it compiles and runs nothing.
struct KernelSource {
    std::string text;
    std::string function;
    std::vector<KernelArgument> arguments;
    int blockWidth = 32;
    int blockHeight = 8;

    // Why the file cannot be used. The fields above then mean nothing.
    std::string problem = {};
};

// The argument of a kernel step.
struct KernelFile {
    std::string path;
    ParameterValues parameters = {};

    // A kernel is code, so this stays null until the user has agreed to run it.
    std::shared_ptr<const KernelSource> source = {};

    bool operator==(const KernelFile&) const = default;

    // Those of the signature with that role. There are none until the source has been read.
    std::vector<KernelArgument> arguments(KernelArgument::Role role) const;
};

// Neither throws for a file that cannot be read or understood. The name is for messages.
KernelSource parseKernel(std::string text, const std::string& name);
std::shared_ptr<const KernelSource> readKernel(const std::string& path);

} // namespace slicewise
