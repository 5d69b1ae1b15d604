#include "app/saved/report_file.h"

#include "app/io/input_file.h"
#include "app/report/comparison_report.h"
#include "app/report/qt_text.h"
#include "app/report/watch_json.h"
#include "app/saved/saved_json.h"
#include "gpu/core/error.h"

#include <QFile>
#include <QFileInfo>
#include <QImageReader>

namespace slicewise {
namespace {

bool isTable(const QString& path)
{
    constexpr int longestHeading = 1024;
    QFile file(path);
    const QByteArray heading =
        file.open(QIODevice::ReadOnly) ? file.readLine(longestHeading) : QByteArray();
    return heading.startsWith("strategy,input,recipe,") && heading.contains(",peak_bytes,digest");
}

bool isOfKind(const std::string& path, ReportKind kind)
{
    if (kind == ReportKind::Table)
        return isTable(qt(path));
    if (kind == ReportKind::Page)
        return InputFile(path).textUpTo(0, 256).find(htmlMark) != std::string::npos;
    if (kind == ReportKind::Screenshot) {
        QImageReader picture(qt(path), "png");
        return picture.canRead() && picture.text("Software") == screenshotMark;
    }
    const QJsonObject json = readJson(path).value_or(QJsonObject());
    if (kind == ReportKind::Watch)
        return json.contains(watch::watchKey);
    if (kind == ReportKind::Trace)
        return json.contains("traceEvents") && json["otherData"].toObject().contains("recipe");
    return json.contains("version") && json.contains("recipe") && json.contains("strategies");
}

} // namespace

bool holdsEarlierReport(const std::string& path, ReportKind kind)
{
    // Root may write to any file, so the owner's permission has to be asked too.
    const QFileInfo file(qt(path));
    try {
        return file.isFile() && file.isWritable() && file.permission(QFile::WriteOwner)
               && isOfKind(file.absoluteFilePath().toStdString(), kind);
    } catch (const InputError&) {
        return false;
    }
}

} // namespace slicewise
