#include "app/io/corrections.h"

#include <algorithm>
#include <filesystem>

namespace slicewise {
namespace {

Input withoutCorrections(Input input)
{
    input.options.axes.clear();
    input.hyperstack.clear();
    input.voxel.reset();
    input.interval.reset();
    input.selection = {};
    return input;
}

// Equal for all ways to name the same planes.
Input keyOf(const Input& input)
{
    Input key = withoutCorrections(input);
    for (std::string& path : key.paths)
        path = (std::filesystem::absolute(path) / "").lexically_normal();
    return key;
}

std::string lettersOf(const StackInfo& stack)
{
    return stack.array ? stack.array->letters : "";
}

// Files of one microscope differ in the last digits of a size.
bool statesSameVoxel(const Calibration& one, const Calibration& other)
{
    const auto isSame = [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::max(a, b); };
    return isSame(one.x, other.x) && isSame(one.y, other.y) && isSame(one.z, other.z)
           && one.unit == other.unit;
}

} // namespace

bool hasCorrections(const Input& input)
{
    return !input.options.axes.empty() || !input.hyperstack.empty() || input.voxel
           || input.interval;
}

void PastCorrections::note(const Input& opened)
{
    std::erase_if(m_inputs, [key = keyOf(opened)](const Input& old) { return keyOf(old) == key; });
    if (hasCorrections(opened))
        m_inputs.push_back(opened);
}

Input PastCorrections::restored(const Input& input) const
{
    const auto found = std::ranges::find(m_inputs, keyOf(input), keyOf);
    if (found == m_inputs.end() || hasCorrections(input))
        return input;
    Input corrected = *found;
    corrected.paths = input.paths;
    corrected.selection = input.selection;
    return corrected;
}

const StackInfo& Corrections::uncorrectedModel() const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_uncorrected)
        m_uncorrected = openSource(withoutCorrections(m_model))->info();
    return *m_uncorrected;
}

Input Corrections::appliedTo(Input input) const
{
    if (!hasCorrections(m_model))
        return input;
    const StackInfo& first = uncorrectedModel();
    const StackInfo own = openSource(input)->info();
    if (lettersOf(own) == lettersOf(first)) {
        input.options.axes = m_model.options.axes;
        input.hyperstack = m_model.hyperstack;
    }
    if (!own.calibration.hasSize() || statesSameVoxel(own.calibration, first.calibration))
        input.voxel = m_model.voxel;
    if (own.metadata.times.empty()
            ? own.calibration.seconds == 0 || own.calibration.seconds == first.calibration.seconds
            : own.metadata.times == first.metadata.times)
        input.interval = m_model.interval;
    return input;
}

} // namespace slicewise
