#include "app/saved/watch_file.h"

#include "app/report/watch_json.h"
#include "app/saved/report_file.h"

#include <QJsonDocument>

namespace slicewise {

WatchFile::WatchFile(const std::string& path, bool isForced)
    : m_file(path, isForced || holdsEarlierReport(path, ReportKind::Watch))
{
}

void WatchFile::save(const watch::WatchReport& report)
{
    const QByteArray text = QJsonDocument(watchJson(report)).toJson(QJsonDocument::Compact) + '\n';
    m_file.write(std::as_bytes(std::span(text)));
    m_file.commit();
}

} // namespace slicewise
