#pragma once

#include "gpu/display/frame.h"
#include "ui/canvas/colour_maps.h"
#include "ui/canvas/posture.h"

#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>

namespace slicewise {

// How values become colours.
struct PictureStyle {
    std::array<Range<double>, mostInComposite> limits{}; // By channel.
    std::array<bool, mostInComposite> isHidden{};
    double gamma = 1;
    const ColourMap* map = &colourMapNamed("grey");
    std::vector<QColor> tints; // By channel, in place of the map. Colour pictures have their own.
    bool isOverlay = false;

    // The colour of one channel's value, as the shader has it.
    QColor colourOf(double value, int channel) const;
};

// Draws frames in the GL context that is current throughout. Lengths are in device pixels.
class PictureRenderer {
public:
    PictureRenderer();

    // The place is that of the whole plane, before the posture. The pane and the clip are on
    // screen.
    void draw(const Frame& frame, const PictureStyle& style, const QRectF& place, QSizeF pane,
              const QRectF& clip, const Posture& posture);

private:
    void setStyle(const PictureStyle& style, int samples);

    QOpenGLShaderProgram m_program;
    QOpenGLVertexArrayObject m_vertices; // Empty, but a core profile draws nothing without one.
};

} // namespace slicewise
