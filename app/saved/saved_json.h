#pragma once

#include <QJsonObject>

#include <optional>
#include <string>

namespace slicewise {

// The name of the recorded comparison that comes with the program.
inline constexpr const char* builtInRecording = "sample:recording";

// Returns nothing if the input is not JSON, and so may be a stack. Throws InputError.
std::optional<QJsonObject> readJson(const std::string& input);

// For a command that wants a stack. Throws InputError if the input is a workspace or a comparison.
void refuseSavedFile(const std::string& input);

} // namespace slicewise
