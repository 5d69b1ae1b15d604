#include "ui/compare/strategy_picker.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"

#include <QHBoxLayout>
#include <QStandardItemModel>
#include <QToolButton>

namespace slicewise {

StrategyPicker::StrategyPicker(Racer& racer, int lane)
    : m_racer(racer), m_lane(lane), m_list(new QComboBox), m_menu(new QMenu(this))
{
    m_list->setObjectName("strategy");
    m_list->setAccessibleName(tr("Strategy of lane %1").arg(lane + 1));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_menu->setObjectName("knobs");
    m_menu->setToolTipsVisible(true);
    auto* button = new QToolButton;
    button->setText(tr("Knobs"));
    button->setToolTip(tr("Change one thing about this lane, or remove it"));
    button->setMenu(m_menu);
    button->setPopupMode(QToolButton::InstantPopup);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_list, 1);
    layout->addWidget(button);

    connect(m_list, &QComboBox::activated, this,
            [this](int index) { choose(Strategy(m_listed[index])); });
    connect(m_menu, &QMenu::aboutToShow, this, &StrategyPicker::fillMenu);
    connect(&racer, &Racer::strategiesChanged, this, &StrategyPicker::showStrategy);
    // A file can finish opening under the open menu, and take away the lane that its items change.
    connect(&racer, &Racer::strategiesChanged, m_menu, &QWidget::hide);
    connect(&racer.worker(), &Worker::started, this, &StrategyPicker::showStrategy);
    showStrategy();
}

void StrategyPicker::showStrategy()
{
    if (m_lane >= std::ssize(m_racer.strategies()))
        return;
    const Strategy& current = m_racer.strategies()[m_lane];
    const bool isRagged =
        m_racer.workspace().stack() && m_racer.workspace().stack()->source->info().isRagged;
    m_listed =
        allStrategiesWith({allStrategies()[0], isRagged ? gridStrategies()[0] : current, current});
    m_list->clear();
    for (const Strategy& strategy : m_listed) {
        m_list->addItem(qt(strategy.name));
        QStandardItem* item =
            static_cast<QStandardItemModel*>(m_list->model())->item(m_list->count() - 1);
        item->setToolTip(qt(strategy.summary) + ". " + whyNot(strategy));
        item->setEnabled(strategy == current || whyNot(strategy).isEmpty());
        if (strategy == current)
            m_list->setCurrentIndex(m_list->count() - 1);
    }
    m_list->setToolTip(plainToolTip(qt(current.summary)));
}

void StrategyPicker::fillMenu()
{
    qDeleteAll(m_menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    m_menu->clear();
    const Strategy& current = m_racer.strategies()[m_lane];
    for (const Knob& knob : allKnobs()) {
        QMenu* settings = m_menu->addMenu(knob.title);
        settings->setToolTipsVisible(true);
        for (int setting = 0; setting < std::ssize(knob.settings); ++setting) {
            const Strategy strategy = turned(current, knob, setting);
            QAction* action = settings->addAction(knob.settings[setting].title, this,
                                                  [this, strategy] { choose(strategy); });
            action->setCheckable(true);
            action->setChecked(setting == knob.get(current));
            action->setEnabled(whyNot(strategy).isEmpty());
            action->setToolTip(action->isEnabled() ? qt(strategy.name) : whyNot(strategy));
        }
    }
    m_menu->addSeparator();
    QAction* remove = m_menu->addAction(tr("Remove This Lane"), this, [this] {
        std::vector<Strategy> strategies = m_racer.strategies();
        strategies.erase(strategies.begin() + m_lane);
        m_racer.setStrategies(std::move(strategies));
    });
    remove->setEnabled(m_racer.strategies().size() > 2);
}

void StrategyPicker::choose(const Strategy& strategy)
{
    std::vector<Strategy> strategies = m_racer.strategies();
    if (std::exchange(strategies[m_lane], strategy) != strategy)
        m_racer.setStrategies(std::move(strategies));
}

QString StrategyPicker::whyNot(const Strategy& strategy) const
{
    return qt(m_racer.whyUnavailable(strategy));
}

} // namespace slicewise
