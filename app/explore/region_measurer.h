#pragma once

#include "app/explore/explorer.h"
#include "app/explore/result_regions.h"

namespace slicewise {

// Measures Explore's regions through Z or through time, on the source or on the result. The place
// that is shown comes first.
class RegionMeasurer : public QObject {
    Q_OBJECT

public:
    explicit RegionMeasurer(Explorer& explorer);
    ~RegionMeasurer() override { *m_isToStop = true; }

    // A result takes the device, so it is measured only while Explore is the current view.
    void setInSight(bool isInSight);

    bool canMeasureResult() const;
    Role role() const { return m_question.recipe ? Role::Result : Role::Source; }
    // These two are of what is measured.
    const StackInfo& stack() const { return m_result ? m_result->stack() : m_explorer.stack(); }
    DrawnRegion region(int index) const;

    // The one that was asked for, if the stack has it.
    StackAxis axis() const;
    int length() const;
    Position shownPosition() const;
    int shownPlace() const;
    Position positionOf(int place) const;

    // By place along the axis.
    const std::map<int, FiguresOfPlace>& figures() const { return m_figures; }
    bool isDone() const { return std::ssize(m_figures) == length(); }
    // Why the rest of the figures will not come. Empty if they will.
    const QString& problem() const { return m_problem; }

signals:
    void measured();

private:
    struct Question {
        const OpenStack* stack = nullptr;
        std::optional<Recipe> recipe;    // None for the source.
        std::vector<DrawnRegion> shapes; // Without their names.
        StackAxis axis = StackAxis::Frame;
        int otherPlace = 0;

        bool operator==(const Question&) const = default;
    };

    void follow();
    void planResult(const Question& question);
    void stop();
    void start();
    void measureSource();
    void measureResult();
    void take(int place, const FiguresOfPlace& figures);

    Explorer& m_explorer;
    bool m_isInSight = false;
    Question m_question;
    std::shared_ptr<const MeasuredResult> m_result; // Null also if the recipe does not fit.
    std::map<int, FiguresOfPlace> m_figures;
    QString m_problem;
    std::shared_ptr<std::atomic<bool>> m_isToStop = std::make_shared<std::atomic<bool>>();
    std::optional<JobSlot> m_slot;
    QTimer m_due;
    Generation m_generation{*this};
};

} // namespace slicewise
