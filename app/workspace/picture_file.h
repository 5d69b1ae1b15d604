#pragma once

#include "app/io/output_file.h"

class QImage;

namespace slicewise {

// A PNG of something on screen. It is opened first, so that a bad name fails before any work.
class PictureFile {
public:
    // It replaces an existing file.
    explicit PictureFile(const std::string& path) : m_file(path, true) { }
    void save(const QImage& picture);

private:
    OutputFile m_file;
};

} // namespace slicewise
