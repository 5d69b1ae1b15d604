#include "ui/shell/panel.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace slicewise {

Panel::Panel(const char* name, const QString& title, QWidget* contents)
    : QDockWidget(title), m_wanted(new QAction(title, this))
{
    setObjectName(name);
    setWidget(contents);
    setFeatures(DockWidgetMovable);
    setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
    QLabel* label = makeLabel("", "quiet");
    label->setText(title);
    connect(this, &QWidget::windowTitleChanged, label, &QLabel::setText);
    connect(this, &QWidget::windowTitleChanged, m_wanted, &QAction::setText);
    connect(contents, &QWidget::windowTitleChanged, this, &QWidget::setWindowTitle);
    auto* fold = new QToolButton;
    nameControl(fold, "foldPanel", tr("Fold the panel away"),
                tr("Fold it away. View > Panels brings it back"));
    fold->setIcon(themedIcon("remove"));
    connect(fold, &QToolButton::clicked, m_wanted, &QAction::toggle);
    auto* bar = new QWidget;
    bar->setProperty("role", "panel");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 6, 6, 0);
    row->addWidget(label, 1);
    row->addWidget(fold);
    setTitleBarWidget(bar);
    m_wanted->setCheckable(true);
    m_wanted->setChecked(true);
    connect(m_wanted, &QAction::toggled, this, &Panel::updateVisibility);
}

void Panel::setApplies(bool applies)
{
    m_applies = applies;
    updateVisibility();
}

void Panel::updateVisibility()
{
    setVisible(m_applies && m_wanted->isChecked());
}

} // namespace slicewise
