#pragma once

#include <memory>
#include <string>

class QOffscreenSurface;
class QOpenGLContext;

namespace slicewise {

// Only the GUI thread may make a surface.
std::unique_ptr<QOffscreenSurface> makeSurface();

// A context that shares its textures with the widgets, and is current on the thread that makes it.
class GlContext {
public:
    // Throws DeviceUnavailable if there is no OpenGL 3.3.
    explicit GlContext(QOffscreenSurface& surface);
    ~GlContext();

    std::string renderer() const;

private:
    std::unique_ptr<QOpenGLContext> m_context;
};

} // namespace slicewise
