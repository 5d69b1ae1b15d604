#include "app/formats/common/jpeg_damage.h"

#include <QString>

#include <atomic>

namespace slicewise {
namespace {

thread_local std::string* watchedDamage = nullptr;
std::atomic<QtMessageHandler> earlierHandler = nullptr;

void takeJpegWarning(QtMsgType type, const QMessageLogContext& context, const QString& message)
{
    if (watchedDamage && meansJpegDamage(message.toStdString()))
        *watchedDamage = message.toStdString();
    else if (const QtMessageHandler handler = earlierHandler)
        handler(type, context, message);
}

} // namespace

bool meansJpegDamage(std::string_view warning)
{
    return warning.starts_with("Corrupt JPEG data")
           && warning.find("extraneous") == std::string_view::npos;
}

JpegDamageWatch::JpegDamageWatch()
{
    [[maybe_unused]] static const bool isInstalled =
        (earlierHandler = qInstallMessageHandler(takeJpegWarning), true);
    watchedDamage = &m_damage;
}

JpegDamageWatch::~JpegDamageWatch()
{
    watchedDamage = nullptr;
}

} // namespace slicewise
