#include "app/worker/gl_context.h"

#include "gpu/core/error.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace slicewise {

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
