#include "ui/explore/regions_panel.h"

#include "app/explore/measured_tables.h"
#include "app/report/qt_text.h"
#include "ui/canvas/annotations.h"
#include "ui/explore/region_plot.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QTableWidget>
#include <QToolButton>

namespace slicewise {
namespace {

constexpr std::array listedFigures{&RegionFigures::mean, &RegionFigures::deviation,
                                   &RegionFigures::least, &RegionFigures::most};

} // namespace

RegionsPanel::RegionsPanel(Explorer& explorer, RegionMeasurer& measurer,
                           const QList<QAction*>& actions)
    : m_explorer(explorer),
      m_measurer(measurer),
      m_list(new QListWidget),
      m_size(makeSteadyLabel("regionSize")),
      m_origin(new QComboBox),
      m_table(new QTableWidget(0, listedFigures.size())),
      m_figure(new QComboBox),
      m_axis(new QComboBox),
      m_plot(new RegionPlot(explorer, measurer))
{
    const QStringList titles{tr("Mean"), tr("SD"), tr("Min"), tr("Max")};
    m_table->setHorizontalHeaderLabels(titles);
    m_figure->addItems(titles);
    m_axis->addItems({tr("over time"), tr("through Z")});
    m_origin->addItems({tr("Values of the source"), tr("Values of the result")});
    layOut(actions);

    connect(m_list, &QListWidget::currentRowChanged, this,
            [&explorer](int row) { explorer.regions().choose(row); });
    connect(m_list, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        std::vector<DrawnRegion> regions = m_explorer.view().regions;
        regions[m_list->row(item)].name = item->text().toStdString();
        m_explorer.regions().replace(regions);
    });
    connect(m_origin, &QComboBox::activated, this, [&explorer](int index) {
        explorer.edit([index](ViewState& view) { view.measuresResult = index == 1; });
    });
    connect(m_figure, &QComboBox::activated, this,
            [this](int index) { m_plot->setFigure(listedFigures[index]); });
    connect(m_axis, &QComboBox::activated, this, [&explorer](int index) {
        explorer.edit([index](ViewState& view) { view.measuresAlongZ = index == 1; });
    });
    m_due.setSingleShot(true);
    m_due.setInterval(80);
    connect(&m_due, &QTimer::timeout, this, &RegionsPanel::showFigures);
    const auto showSoon = [this] {
        if (!m_due.isActive()
            && (!m_explorer.view().regions.empty() || m_explorer.regions().tool()))
            m_due.start();
    };
    connect(&explorer, &Explorer::changed, this, &RegionsPanel::showList);
    connect(&explorer, &Explorer::changed, this, showSoon);
    connect(&measurer, &RegionMeasurer::measured, this, showSoon);
}

bool RegionsPanel::hasAllFigures() const
{
    const bool isOver = m_measurer.isDone() || !m_measurer.problem().isEmpty();
    return m_explorer.view().regions.empty() || (isOver && !m_due.isActive());
}

void RegionsPanel::layOut(const QList<QAction*>& actions)
{
    const int line = fontMetrics().height();
    nameControl(m_list, "regions", tr("Regions"), tr("A double click or F2 renames one"));
    nameControl(m_table, "regionTable", tr("Figures"), tr("Of the true values, on this slice"));
    nameControl(m_origin, "regionOrigin", tr("Measured picture"),
                tr("The picture whose values are measured"));
    nameControl(m_figure, "regionFigure", tr("Plotted figure"), tr("The figure that is plotted"));
    nameControl(m_axis, "regionAxis", tr("Plotted axis"),
                tr("The axis of the plot and of the saved table"));
    // After a click, the keys still belong to the picture.
    m_list->setFocusPolicy(Qt::TabFocus);
    m_table->setFocusPolicy(Qt::TabFocus);
    m_list->setFixedHeight(line * 5);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setShowGrid(false);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight);
    m_table->verticalHeader()->setMinimumSectionSize(line);
    m_table->verticalHeader()->setDefaultSectionSize(line + 4);
    auto* choices = new QHBoxLayout;
    choices->addWidget(m_figure);
    choices->addWidget(m_axis);
    auto* buttons = new QHBoxLayout;
    for (QAction* action : actions) {
        QToolButton* button = makeToolButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        buttons->addWidget(button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 8);
    for (QWidget* part : std::initializer_list<QWidget*>{m_list, m_size, m_origin, m_table})
        layout->addWidget(part);
    layout->addLayout(choices);
    layout->addWidget(m_plot, 1);
    layout->addLayout(buttons);
    layout->addStretch();
    setMinimumWidth(fontMetrics().horizontalAdvance('0') * 38);
}

void RegionsPanel::showList()
{
    const std::vector<DrawnRegion>& regions = m_explorer.view().regions;
    const QSignalBlocker blocker(m_list);
    while (m_list->count() > std::ssize(regions))
        delete m_list->takeItem(m_list->count() - 1);
    for (int i = 0; i < std::ssize(regions); ++i) {
        QListWidgetItem* item = i < m_list->count() ? m_list->item(i) : new QListWidgetItem(m_list);
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setText(qt(regions[i].name));
    }
    m_list->setCurrentRow(m_explorer.regions().chosen());
}

QString RegionsPanel::sizeTextOf(const DrawnRegion& region) const
{
    const RegionSize size = sizeOf(region, m_measurer.stack());
    const QString text = lengthText(size.value, size.unit);
    if (region.kind == RegionKind::Line)
        return tr("Length %1").arg(text);
    return size.value > 0 ? tr("Area %1").arg(text) : tr("It covers no pixel of this picture");
}

void RegionsPanel::showOrigin()
{
    const Axes& axes = m_explorer.stack().axes;
    m_origin->setVisible(!m_explorer.showsOnlySource());
    m_origin->setEnabled(m_measurer.canMeasureResult());
    m_origin->setItemText(0, axes.z > 1 ? tr("Values of the source's slice %1")
                                              .arg(axes.positionOf(m_explorer.view().plane).z + 1)
                                        : tr("Values of the source"));
    m_origin->setCurrentIndex(m_explorer.view().measuresResult && m_origin->isEnabled() ? 1 : 0);
}

void RegionsPanel::showFigures()
{
    constexpr int mostRowsInSight = 5;
    const StackInfo& stack = m_measurer.stack();
    const int chosen = m_explorer.regions().chosen();
    m_axis->setCurrentIndex(m_measurer.axis() == StackAxis::Frame ? 0 : 1);
    m_axis->setEnabled(stack.axes.z > 1 && stack.axes.t > 1);
    m_plot->update();
    m_table->setRowCount(chosen < 0 ? 0 : stack.axes.c * stack.shape.samples);
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height()
                            + std::min(m_table->rowCount(), mostRowsInSight)
                                  * m_table->verticalHeader()->defaultSectionSize()
                            + 2);
    showOrigin();
    if (chosen < 0)
        return m_size->setText(tr("Draw a region in the picture"));
    const QString& problem = m_measurer.problem();
    m_size->setText(problem.isEmpty() ? sizeTextOf(m_measurer.region(chosen))
                                      : tr("The result cannot be measured"));
    m_size->setToolTip(problem.isEmpty() ? "" : plainToolTip(problem));
    const auto found = m_measurer.figures().find(m_measurer.shownPlace());
    for (int row = 0; row < m_table->rowCount(); ++row) {
        // Names of dyes often differ only at their ends.
        const QString name = qt(nameOfMeasured(stack, row));
        auto* header = new QTableWidgetItem(fontMetrics().elidedText(
            name, Qt::ElideMiddle, fontMetrics().horizontalAdvance("Channel 100")));
        header->setToolTip(plainToolTip(name));
        m_table->setVerticalHeaderItem(row, header);
        for (int column = 0; const auto figure : listedFigures) {
            auto* cell = new QTableWidgetItem(
                found == m_measurer.figures().end()
                    ? ""
                    : valueText(found->second[chosen][row].*figure, PixelType::Float64, 4));
            cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            m_table->setItem(row, column++, cell);
        }
    }
}

} // namespace slicewise
