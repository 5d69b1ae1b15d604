#include "app/worker/gl_context.h"

#include "gpu/core/error.h"

#include <QCoreApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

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

std::unique_ptr<QOffscreenSurface> makeSurface()
{
    auto surface = std::make_unique<QOffscreenSurface>();
    surface->create();
    return surface;
}

GlContext::GlContext(QOffscreenSurface& surface) : m_context(std::make_unique<QOpenGLContext>())
{
    m_context->setShareContext(QOpenGLContext::globalShareContext());
    if (!m_context->create() || m_context->format().version() < qMakePair(3, 3)
        || !m_context->makeCurrent(&surface)) {
        throw DeviceUnavailable(
            "This display has no OpenGL 3.3. Install the graphics card's driver, "
            "or Mesa (libgl1-mesa-dri). The commands work without it.");
    }
}

GlContext::~GlContext() = default;

std::string GlContext::renderer() const
{
    const GLubyte* name = m_context->functions()->glGetString(GL_RENDERER);
    return name ? reinterpret_cast<const char*>(name) : "an unnamed renderer";
}

} // namespace slicewise
