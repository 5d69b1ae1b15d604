#pragma once

#include <QWidget>

namespace slicewise {

// Coloured lengths, end to end on a track.
class SegmentBar : public QWidget {
public:
    struct Segment {
        double fraction = 0; // Of the track.
        QColor colour;
    };

    explicit SegmentBar(int thickness);
    void setSegments(std::vector<Segment> segments);
    // So much of the track, at the end of the segments, is struck out.
    void setHatched(double fraction);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Segment> m_segments;
    double m_hatched = 0;
};

} // namespace slicewise
