#pragma once

#include <array>
#include <memory>
#include <string>

class QOffscreenSurface;
class QOpenGLContext;

namespace slicewise {

// Call before making the Qt application.
void requestSharedOpenGl();

// While this lives, a failure that Qt calls fatal ends the program with advice and status 1, and
// not by an abort. It is for the failures of a platform that no probe can foresee.
class PlatformFailureGuard {
public:
    PlatformFailureGuard();
    ~PlatformFailureGuard();
    PlatformFailureGuard(const PlatformFailureGuard&) = delete;
    PlatformFailureGuard& operator=(const PlatformFailureGuard&) = delete;
};

// Qt's application, without the command line: that is ours to interpret.
template <class Application>
Application makeApplication()
{
    static std::string name = "slicewise";
    static std::array<char*, 2> words{name.data()};
    static int count = 1;
    requestSharedOpenGl();
    const PlatformFailureGuard guard;
    return Application(count, words.data());
}

// Only the GUI thread may make one.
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
