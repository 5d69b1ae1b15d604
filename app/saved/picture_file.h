#pragma once

#include "app/io/output_file.h"

class QImage;

namespace slicewise {

// A PNG of something on screen. It is opened first, so that a bad name fails before any work.
class PictureFile {
public:
    // Unless it is forced, the file replaces only an earlier picture of the window.
    PictureFile(const std::string& path, bool isForced);
    void save(QImage picture);

private:
    OutputFile m_file;
};

} // namespace slicewise
