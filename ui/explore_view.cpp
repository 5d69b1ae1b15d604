#include "ui/explore_view.h"

#include "app/report/figures.h"
#include "ui/theme.h"

#include <QGridLayout>

namespace slicewise {

ExploreView::ExploreView(Workspace& workspace, Viewport& viewport)
    : m_workspace(workspace),
      m_result(new ImageView(workspace.pane(resultPane), viewport)),
      m_slider(new QSlider(Qt::Horizontal)),
      m_sliceCaption(makeLabel("sliceCaption"))
{
    auto* source = new ImageView(workspace.pane(sourcePane), viewport);
    source->setObjectName("source");
    m_result->setObjectName("result");
    auto* panes = new QHBoxLayout;
    panes->addWidget(makeCard(tr("Source"), source, sourcePane), 1);
    panes->addWidget(makeCard(tr("Result"), m_result, resultPane), 1);

    m_slider->setObjectName("sliceSlider");
    m_slider->setAccessibleName(tr("Slice"));
    m_slider->setToolTip(tr("Slice (Left, Right, Home, End)"));
    auto* slices = new QHBoxLayout;
    slices->addWidget(m_sliceCaption);
    slices->addWidget(m_slider, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(10);
    layout->addLayout(panes, 1);
    layout->addLayout(slices);

    connect(m_slider, &QSlider::valueChanged, &workspace, &Workspace::setSlice);
    connect(&workspace, &Workspace::sliceChanged, this, &ExploreView::showSlice);
}

QWidget* ExploreView::makeCard(const QString& title, ImageView* picture, int pane)
{
    auto* card = new QFrame;
    card->setProperty("role", "card");
    QLabel* heading = makeLabel("", "title");
    heading->setText(title);
    picture->setAccessibleName(title);
    QLabel* caption =
        makeSteadyLabel(pane == resultPane ? "resultCaption" : "sourceCaption", "quiet");

    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->addWidget(heading);
    layout->addWidget(picture, 1);
    layout->addWidget(caption);

    connect(&m_workspace, &Workspace::presented, this, [=, this] {
        picture->refresh();
        caption->setText(captionOf(pane));
    });
    return card;
}

QString ExploreView::captionOf(int pane) const
{
    const auto frame = m_workspace.pane(pane).peek();
    if (!frame)
        return {};
    QStringList parts{qt(describe(frame->shape))};
    if (const Recipe& recipe = m_workspace.recipe(); pane == resultPane && recipe.reduces()) {
        parts << tr("%1 of %2")
                     .arg(qt(reductionNames.nameOf(recipe.reduce)),
                          qt(countText(frame->caption.slice + 1, "slice")));
    }
    if (frame->range.low > frame->range.high)
        parts << tr("no finite values");
    else if (frame->range.low == frame->range.high)
        parts << tr("every value is %1").arg(frame->range.low);
    else
        parts << tr("black %1, white %2").arg(frame->range.low).arg(frame->range.high);
    return parts.join(", ");
}

void ExploreView::showSlice()
{
    const int planes = m_workspace.stack()->source->info().planes;
    const auto captionFor = [&](int slice) { return tr("Slice %1 of %2").arg(slice).arg(planes); };
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(0, planes - 1);
    m_slider->setValue(m_workspace.slice());
    m_slider->setEnabled(planes > 1);
    m_sliceCaption->setText(captionFor(m_workspace.slice() + 1));
    m_sliceCaption->setMinimumWidth(fontMetrics().horizontalAdvance(captionFor(planes)) + 8);
}

} // namespace slicewise
