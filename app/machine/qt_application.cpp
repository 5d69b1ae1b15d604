#include "app/machine/qt_application.h"

#include <QCoreApplication>
#include <QSurfaceFormat>
#include <malloc.h>

#include <cstdio>
#include <cstdlib>

namespace slicewise {
namespace {

QtMessageHandler usualMessageHandler = nullptr;

void exitIfFatal(QtMsgType type, const QMessageLogContext& context, const QString& message)
{
    if (type != QtFatalMsg)
        return usualMessageHandler(type, context, message);
    std::fprintf(
        stderr,
        "slicewise: Qt could not start on the platform \"%s\". Install qt6-qpa-plugins and "
        "qt6-wayland, or name another in QT_QPA_PLATFORM. Qt says: %s\n",
        qgetenv("QT_QPA_PLATFORM").constData(), qPrintable(message.simplified()));
    std::_Exit(1); // Qt aborts once this returns, and no exception can pass through it.
}

} // namespace

PlatformFailureGuard::PlatformFailureGuard()
{
    usualMessageHandler = qInstallMessageHandler(exitIfFatal);
}

PlatformFailureGuard::~PlatformFailureGuard()
{
    qInstallMessageHandler(usualMessageHandler);
}

void limitHeapArenas()
{
    constexpr int mostArenas = 8; // Threads that share one may have to wait for each other.
    mallopt(M_ARENA_MAX, mostArenas);
}

void requestSharedOpenGl()
{
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QSurfaceFormat format;
    // Left to itself, Qt 6.8 asks NVIDIA's EGL for OpenGL ES, which has no version 3.3.
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
}

} // namespace slicewise
