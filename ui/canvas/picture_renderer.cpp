#include "ui/canvas/picture_renderer.h"

#include <QOpenGLFunctions>
#include <QVector3D>

namespace slicewise {
namespace {

struct Ramp {
    double black;
    double gain;
};

// A constant plane is flat: black if it is 0, else mid-grey.
Ramp rampFor(Range<double> limits)
{
    if (limits.low < limits.high)
        return {limits.low, 1 / (limits.high - limits.low)};
    if (limits.low == limits.high && limits.low != 0)
        return {0, 0.5 / limits.low};
    return {0, 1};
}

QVector3D vectorOf(const QColor& colour)
{
    return {colour.redF(), colour.greenF(), colour.blueF()};
}

} // namespace

QColor PictureStyle::colourOf(double value, int channel) const
{
    if (std::isnan(value))
        return nanColour;
    const Ramp ramp = rampFor(limits[channel]);
    const double level = std::pow(std::clamp((value - ramp.black) * ramp.gain, 0.0, 1.0), gamma);
    if (tints.empty())
        return map->at(level);
    const QVector3D tinted = vectorOf(tints[channel]) * static_cast<float>(level);
    return QColor::fromRgbF(tinted.x(), tinted.y(), tinted.z());
}

PictureRenderer::PictureRenderer()
{
    m_program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/picture.vert");
    m_program.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/picture.frag");
    m_program.link();
    m_vertices.create();
}

void PictureRenderer::draw(const Frame& frame, const PictureStyle& style, const QRectF& place,
                           QSizeF pane, const QRectF& clip, const Posture& posture)
{
    const QTransform toScreen = posture.toScreen(pane);
    const TextureLayout& layout = frame.layout;
    const QSizeF pixel(place.width() / frame.shape.width, place.height() / frame.shape.height);
    const QRectF held(place.left() + layout.left * pixel.width(),
                      place.top() + layout.top * pixel.height(),
                      pixel.width() * layout.stepX * layout.width,
                      pixel.height() * layout.stepY * layout.rowsInBand());
    const QRectF covered = toScreen.mapRect(held.intersected(place));
    // A very thin plane still gets one pixel.
    const QRect drawn =
        QRectF(covered.topLeft(), covered.size().expandedTo({1, 1})).intersected(clip).toRect();
    const QSizeF density =
        posture.turned({(posture.mirrorsX ? -1 : 1) * layout.width / held.width(),
                        (posture.mirrorsY ? -1 : 1) * layout.rowsInBand() / held.height()});
    const QVector2D texelsPerPixel(static_cast<float>(density.width()),
                                   static_cast<float>(-density.height()));
    const QPointF start = toScreen.map(held.topLeft());
    const auto samplesFor = [](float texels) {
        constexpr float most = 4;
        return static_cast<int>(std::clamp(std::ceil(std::abs(texels) - 0.01F), 1.0F, most));
    };

    QOpenGLFunctions* gl = QOpenGLContext::currentContext()->functions();
    const QOpenGLVertexArrayObject::Binder binder(&m_vertices);
    m_program.bind();
    gl->glUniform2i(m_program.uniformLocation("last"), layout.width - 1, layout.rowsInBand() - 1);
    m_program.setUniformValue("topLeft", QPointF(start.x(), pane.height() - start.y()));
    m_program.setUniformValue("swapsAxes", posture.swapsAxes);
    m_program.setUniformValue("texelsPerPixel", texelsPerPixel);
    gl->glUniform2i(m_program.uniformLocation("samples"), samplesFor(texelsPerPixel.x()),
                    samplesFor(texelsPerPixel.y()));
    setStyle(style, layout.samples);
    gl->glActiveTexture(GL_TEXTURE0);
    gl->glBindTexture(GL_TEXTURE_2D, frame.texture);
    // At a fractional scale, the viewport that Qt sets can be a pixel short.
    gl->glViewport(0, 0, static_cast<int>(pane.width()), static_cast<int>(pane.height()));
    gl->glEnable(GL_SCISSOR_TEST);
    gl->glScissor(drawn.left(), static_cast<int>(pane.height()) - drawn.top() - drawn.height(),
                  drawn.width(), drawn.height());
    if (style.isOverlay)
        gl->glEnable(GL_BLEND);
    gl->glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->glDrawArrays(GL_TRIANGLES, 0, 3);
    gl->glDisable(GL_BLEND);
    gl->glDisable(GL_SCISSOR_TEST);
    gl->glBindTexture(GL_TEXTURE_2D, 0);
    m_program.release();
}

void PictureRenderer::setStyle(const PictureStyle& style, int samples)
{
    const bool isColour = samples > 1 && style.tints.empty();
    std::array<QVector4D, mostInComposite / 4> black;
    std::array<QVector4D, mostInComposite / 4> gain;
    for (int i = 0; i < mostInComposite; ++i) {
        const Ramp ramp = rampFor(style.limits[isColour ? 0 : i]);
        black[i / 4][i % 4] = static_cast<float>(ramp.black);
        gain[i / 4][i % 4] = style.isHidden[i] ? 0 : static_cast<float>(ramp.gain);
    }
    std::vector<QVector3D> tints;
    std::ranges::transform(isColour ? std::vector<QColor>{Qt::red, Qt::green, Qt::blue}
                                    : style.tints,
                           std::back_inserter(tints), vectorOf);
    std::vector<QVector3D> map;
    std::ranges::transform(style.map->colours, std::back_inserter(map), vectorOf);
    m_program.setUniformValueArray("black", black.data(), black.size());
    m_program.setUniformValueArray("gain", gain.data(), gain.size());
    m_program.setUniformValue("gamma", static_cast<float>(style.gamma));
    m_program.setUniformValue("tintCount", static_cast<int>(tints.size()));
    m_program.setUniformValueArray("tints", tints.data(), static_cast<int>(tints.size()));
    m_program.setUniformValueArray("map", map.data(), static_cast<int>(map.size()));
    m_program.setUniformValue("nanColour", vectorOf(nanColour));
    m_program.setUniformValue("isOverlay", style.isOverlay);
}

} // namespace slicewise
