#pragma once

#include "ui/canvas/picture_renderer.h"

#include <QImage>

namespace slicewise {

// How one side of Explore is drawn, and which of the stack's channels it shows.
struct FigureLayer {
    PictureStyle style;
    int firstChannel = 0;
    int channels = 1;

    bool shows(int channel) const;
};

// Gives planes on the host the colours that the shader gives them on the screen.
class FigureColours {
public:
    FigureColours(const FigureLayer& layer, int samples);

    // A picture without light. Alpha says how much of what lies below a pixel covers, and is opaque
    // wherever a layer that is no overlay has been added. Throws OutOfMemory.
    static QImage blankFor(const Shape& plane);
    // Adds the light of one of the stack's channels, if that is shown.
    void add(QImage& picture, const Plane& plane, int channel) const;

private:
    // One channel's colours, in a table that is finer than they are.
    struct Table {
        Table(const PictureStyle& style, int channel);
        QRgb operator()(double value) const;

        Range<double> limits;
        std::vector<QRgb> colours;
    };

    FigureLayer m_layer;
    std::vector<Table> m_tables;
};

// The pictures have one size.
void layOver(QImage& overlay, const QImage& below);

} // namespace slicewise
