#include "app/workspace/picture_file.h"

#include <QBuffer>
#include <QImage>

namespace slicewise {

void PictureFile::save(const QImage& picture)
{
    QBuffer png;
    if (picture.isNull() || !picture.save(&png, "png"))
        m_file.fail("the window closed before it had a result");
    m_file.write(std::as_bytes(std::span(png.data().constData(), png.data().size())));
    m_file.commit();
}

} // namespace slicewise
