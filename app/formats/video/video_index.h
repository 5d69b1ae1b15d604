#pragma once

#include "app/io/input_file.h"
#include "app/io/output_record.h"

namespace slicewise {

// What a video's first stream of pictures holds, and where decoding may start.
struct VideoIndex {
    std::string container;
    Shape shape;             // Upright.
    std::string pixelFormat; // ffmpeg's name for the shape's samples.
    bool hasPalette = false;
    double secondsPerTick = 0;
    double statedInterval = 0;
    std::vector<std::int64_t> ticks; // When each frame is shown.
    // Frames from which it can be decoded. Without any, frames can only be counted from the start.
    std::vector<int> keyFrames;
    std::string damage; // What ffprobe has found wrong.
    std::optional<OutputRecord> record;
};

// A header may count frames that do not decode, so this counts the packets. If their times cannot
// be trusted, it has the whole video decoded. Throws InputError.
VideoIndex indexVideo(const InputFile& file, const std::string& container);

} // namespace slicewise
