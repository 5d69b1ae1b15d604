#pragma once

#include "app/io/plane_writer.h"

#include <QImage>

namespace slicewise {

// Pictures of one size on their way to a PNG or a movie, which replaces what is at the path. Until
// commit() there is no output.
class PictureSequence {
public:
    PictureSequence(std::string path, int frames, std::optional<double> framesPerSecond)
        : m_path(std::move(path)), m_frames(frames), m_framesPerSecond(framesPerSecond)
    {
    }

    void add(const QImage& picture);
    void complete(const std::stop_token& stop) { m_writer->complete(stop); }
    void commit() { m_writer->commit(); }

private:
    std::string m_path;
    int m_frames;
    std::optional<double> m_framesPerSecond;
    HostStack m_pixels;
    std::unique_ptr<PlaneWriter> m_writer;
};

} // namespace slicewise
