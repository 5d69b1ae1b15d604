#pragma once

#include "app/explore/explorer.h"
#include "app/explore/region_figures.h"

namespace slicewise {

// Measures Explore's regions through Z or through time, on another thread. The place that is
// shown comes first.
class RegionMeasurer : public QObject {
    Q_OBJECT

public:
    explicit RegionMeasurer(Explorer& explorer);
    ~RegionMeasurer() override { *m_isToStop = true; }

    // The one that was asked for, if the stack has it.
    StackAxis axis() const;
    void setAxis(StackAxis axis);
    int length() const;
    int shownPlace() const;
    Position positionOf(int place) const;

    // By place along the axis.
    const std::map<int, FiguresOfPlace>& figures() const { return m_figures; }
    bool isDone() const { return std::ssize(m_figures) == length(); }

signals:
    void measured();

private:
    struct Question {
        const OpenStack* stack = nullptr;
        std::vector<DrawnRegion> shapes; // Without their names.
        StackAxis axis = StackAxis::Frame;
        int otherPlace = 0;

        bool operator==(const Question&) const = default;
    };

    void follow();
    void start();

    Explorer& m_explorer;
    StackAxis m_wantedAxis = StackAxis::Frame;
    Question m_question;
    std::map<int, FiguresOfPlace> m_figures;
    std::shared_ptr<std::atomic<bool>> m_isToStop = std::make_shared<std::atomic<bool>>();
    QTimer m_due;
    Generation m_generation{*this};
};

} // namespace slicewise
