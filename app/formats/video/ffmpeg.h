#pragma once

#include "app/io/helper/child_process.h"
#include "gpu/core/error.h"

#include <stop_token>

namespace slicewise {

// How ffmpeg and ffprobe name the one file that they are handed. They never see a user's path.
inline constexpr const char* handedFile = "file:/dev/fd/3";

// Its message completes "Could not read FILE:".
struct FfmpegMissing : Error {
    using Error::Error;
};

// A run of ffmpeg or ffprobe, with a stream to its standard input or from its standard output.
class FfmpegRun {
public:
    enum class Stream { ToInput, FromOutput };

    // Throws FfmpegMissing.
    FfmpegRun(const std::string& program, std::vector<std::string> arguments, int file,
              Stream stream);

    // These return false once it has ended, or has been silent for a minute.
    bool send(const void* data, std::size_t bytes) const;
    bool receive(void* data, std::size_t bytes) const;

    // All that it has yet to write. Nothing if it falls silent before it ends.
    std::optional<std::string> receiveRest() const;
    // Ends its input, and waits until it has ended or the stop is requested.
    void awaitEnd(const std::stop_token& stop) const;
    // Ends its input, and waits for it. True if it has exited with 0.
    bool finish();
    // The whole lines that it has logged since the last call.
    std::string takeLog();

private:
    ChildStream m_stream;
    Descriptor m_log;
    off_t m_logTaken = 0;
    std::optional<ChildProcess> m_process;
};

// The options that let it read the handed file as that container, and open nothing else.
std::vector<std::string> inputArguments(const std::string& container);

// The first complaint in a log, without the name and address of the part that makes it.
std::string firstComplaintIn(const std::string& log);

} // namespace slicewise
