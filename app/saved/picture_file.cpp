#include "app/saved/picture_file.h"

#include "app/saved/report_file.h"

#include <QBuffer>
#include <QImage>

namespace slicewise {

PictureFile::PictureFile(const std::string& path, bool isForced)
    : m_file(path, isForced || holdsEarlierReport(path, ReportKind::Screenshot))
{
}

void PictureFile::save(QImage picture)
{
    picture.setText("Software", screenshotMark);
    QBuffer png;
    if (picture.isNull() || !picture.save(&png, "png"))
        m_file.fail("the window closed before it had a result");
    m_file.write(std::as_bytes(std::span(png.data().constData(), png.data().size())));
    m_file.commit();
}

} // namespace slicewise
