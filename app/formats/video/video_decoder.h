#pragma once

#include "app/formats/video/ffmpeg.h"
#include "app/formats/video/video_index.h"

#include <deque>

namespace slicewise {

// One run of ffmpeg through a video, from a key frame on. Seeking is not exact, so it knows each
// frame by its time.
class VideoDecoder {
public:
    // Both must outlive it. It starts at or before the key frame, and gives none before that.
    VideoDecoder(const InputFile& file, const VideoIndex& index, int keyFrame);

    // The frame that it will give next.
    int position() const { return m_position; }

    // False if that frame did not come. The plane has no gaps.
    bool decodeNext(const Plane& destination);
    // Why it did not come.
    std::string problem();

private:
    struct Logged {
        std::optional<std::int64_t> tick;
        int width = 0;
        int height = 0;
    };

    void readLog();

    const VideoIndex& m_index;
    FfmpegRun m_run;
    int m_position;
    std::deque<Logged> m_logged; // Frames that ffmpeg has announced.
    std::string m_problem;
};

} // namespace slicewise
