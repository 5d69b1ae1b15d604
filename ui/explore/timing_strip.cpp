#include "ui/explore/timing_strip.h"

#include "app/report/figures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QTimer>

namespace slicewise {

TimingStrip::TimingStrip(Explorer& explorer)
{
    nameControl(this, "timingStrip", tr("Timing"),
                tr("What the last picture cost, with the uploads that were made ahead since the "
                   "one before"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    auto* settle = new QTimer(this); // Figures that change at every frame cannot be read.
    settle->setSingleShot(true);
    connect(&explorer, &Explorer::reported, settle, [settle, &explorer] {
        if (!settle->isActive()) // The first figures come at once.
            settle->start(explorer.report().cost.framesWithoutAllocation > 1 ? 250 : 50);
    });

    const auto add = [&](const QString& name, Phase phase,
                         const std::function<double(const FrameCost&)>& seconds) {
        QLabel* label = makeLabel(qPrintable(name + "Time"), "quiet");
        label->setFixedWidth(fontMetrics().horizontalAdvance(name + " 00.0 ms") + 8);
        label->setText(name + " –");
        row->addWidget(makeSwatch([phase] { return phaseColour(phase); }));
        row->addWidget(label);
        connect(settle, &QTimer::timeout, label, [=, &explorer] {
            label->setText(name + " " + qt(durationText(seconds(explorer.report().cost))));
        });
    };
    for (const Phase phase : {Phase::Allocate, Phase::Upload, Phase::Compute})
        add(qt(phaseNames.nameOf(phase)), phase,
            [phase](const FrameCost& cost) { return cost.phases[phase]; });
    add("display", Phase::Other, &FrameCost::display);

    QLabel* allocations = makeSteadyLabel("allocations", "quiet");
    allocations->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(allocations, 1);
    connect(settle, &QTimer::timeout, allocations, [allocations, &explorer] {
        const FrameCost& cost = explorer.report().cost;
        allocations->setText(
            cost.allocations > 0
                ? tr("%1 for this picture").arg(qt(countText(cost.allocations, "allocation")))
                : tr("%1 without an allocation")
                      .arg(qt(countText(cost.framesWithoutAllocation, "picture"))));
    });
}

} // namespace slicewise
