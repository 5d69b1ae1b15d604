#pragma once

#include <QJsonObject>

#include <optional>
#include <string>

namespace slicewise {

// The names of the recorded comparison and the recorded watch that come with the program.
inline constexpr const char* builtInRecording = "sample:recording";
inline constexpr const char* builtInWatch = "sample:watch";

// Returns nothing if the input is not JSON, and so may be a stack. Throws InputError.
std::optional<QJsonObject> readJson(const std::string& input);

// "workspace", "saved comparison" or "saved watch". Nothing for any other input.
std::optional<std::string> kindOfSavedFile(const std::string& input);

// For a command that wants a stack. Throws InputError if the input is a workspace, a comparison or
// a watch.
void refuseSavedFile(const std::string& input);

} // namespace slicewise
