#pragma once

#include "app/io/input.h"

#include <mutex>

namespace slicewise {

// Whether the user has overruled its axes, its voxel size or its interval.
bool hasCorrections(const Input& input);

// The corrections with which each input was last open.
class PastCorrections {
public:
    void note(const Input& opened);
    // An input that has corrections of its own stays as it is.
    Input restored(const Input& input) const;

private:
    std::vector<Input> m_inputs;
};

// What the user has corrected in one input, for the others of its folder.
class Corrections {
public:
    explicit Corrections(Input model) : m_model(std::move(model)) { }

    // Gives the input each correction where its file states the same as the model's does, or as
    // little. It opens the input, and the model once, and throws as openSource() does.
    Input appliedTo(Input input) const;

private:
    const StackInfo& uncorrectedModel() const;

    const Input m_model;
    mutable std::mutex m_mutex;
    mutable std::optional<StackInfo> m_uncorrected;
};

} // namespace slicewise
