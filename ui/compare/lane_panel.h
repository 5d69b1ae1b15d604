#pragma once

#include "app/compare/racer.h"
#include "ui/canvas/image_view.h"
#include "ui/widgets/segment_bar.h"

#include <QFrame>
#include <QGridLayout>
#include <QLabel>

namespace slicewise {

// One lane of the race: its strategy, its picture and its figures.
class LanePanel : public QFrame {
    Q_OBJECT

public:
    LanePanel(Racer& racer, int lane, Viewport& viewport);
    ImageView* picture() const { return m_picture; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct PhaseLabels {
        Phase phase;
        QWidget* swatch;
        QLabel* title;
        QLabel* time;
    };

    QLayout* makeHeader();
    QLayout* makeCaptions();
    void makeLegend();
    void arrange();
    void showPosition();
    void showFigures();
    void showPictureOrWhyNot(const LaneResult& lane);

    Racer& m_racer;
    int m_lane;
    ImageView* m_picture;
    QLabel* m_notice;
    QLabel* m_time;
    QLabel* m_position;
    SegmentBar* m_progress;
    SegmentBar* m_phaseBar;
    QGridLayout* m_legend;
    QLabel* m_counts;
    QLabel* m_display;
    QGridLayout* m_header = nullptr;
    QWidget* m_picker = nullptr;
    QLabel* m_unit = nullptr;
    std::vector<PhaseLabels> m_phases;
    bool m_isNarrow = false;
};

} // namespace slicewise
