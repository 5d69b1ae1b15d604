#include "ui/recipe/step_card.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QCheckBox>
#include <QLabel>
#include <QMouseEvent>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

namespace slicewise {

StepCard::StepCard(const Step& step)
    : m_form(new StepForm(step)),
      m_arrays(new ArrayButtons),
      m_name(new QPushButton),
      m_time(makeSteadyLabel("stepTime", "quiet")),
      m_problem(makeLabel("stepProblem", "mistake"))
{
    setObjectName("stepCard");
    m_problem->setWordWrap(true);
    m_problem->setMinimumWidth(1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 6);
    layout->setSpacing(4);
    layout->addLayout(makeHeader(step));
    layout->addWidget(m_form);
    layout->addWidget(m_arrays);
    layout->addWidget(m_problem);
    m_form->setVisible(step.isOn && !step.kind().arguments.empty());
    m_problem->hide();
    addMenu();
}

QLayout* StepCard::makeHeader(const Step& step)
{
    const QString name = step.kind().name;
    auto* handle = new QToolButton;
    handle->setIcon(themedIcon("grip"));
    nameControl(handle, "stepHandle", tr("Move %1").arg(name),
                tr("Drag to move the step. Alt+Up and Alt+Down do too."));
    handle->setFocusPolicy(Qt::NoFocus);
    handle->setCursor(Qt::SizeVerCursor);
    handle->installEventFilter(this);

    auto* isOn = new QCheckBox;
    nameControl(isOn, "stepSwitch", tr("Use %1").arg(name),
                tr("Switch the step off, and keep its arguments"));
    isOn->setChecked(step.isOn);
    connect(isOn, &QCheckBox::toggled, this,
            [this, hasArguments = !step.kind().arguments.empty()](bool isChecked) {
                m_form->setVisible(isChecked && hasArguments);
                emit switched(isChecked);
            });

    m_name->setText(name);
    nameControl(m_name, "stepName", name,
                step.kind().help + tr(" Click to see the result up to here."));
    connect(m_name, &QPushButton::clicked, this, &StepCard::selectionToggled);
    m_time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* remove = new QToolButton;
    remove->setIcon(themedIcon("remove"));
    nameControl(remove, "stepRemove", tr("Remove %1").arg(name), tr("Remove the step"));
    connect(remove, &QToolButton::clicked, this, &StepCard::removeWanted);

    auto* header = new QHBoxLayout;
    header->setSpacing(2);
    for (QWidget* part : std::initializer_list<QWidget*>{handle, isOn, m_name, m_time, remove})
        header->addWidget(part, part == m_time ? 1 : 0);
    return header;
}

// Their keys work while the card or its name has the focus, so that they take none from a field.
void StepCard::addMenu()
{
    const auto add = [this](const QString& title, const QKeySequence& keys, auto act) {
        auto* action = new QAction(title, this);
        action->setShortcut(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
        addAction(action);
        m_name->addAction(action);
        connect(action, &QAction::triggered, this, act);
    };
    add(tr("Move &Up"), Qt::ALT | Qt::Key_Up, [this] { emit moveWanted(-1); });
    add(tr("Move &Down"), Qt::ALT | Qt::Key_Down, [this] { emit moveWanted(1); });
    add(tr("Du&plicate"), Qt::Key_Insert, &StepCard::duplicateWanted);
    add(tr("&Remove"), Qt::Key_Delete, &StepCard::removeWanted);
    m_name->setContextMenuPolicy(Qt::ActionsContextMenu);
}

bool StepCard::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    if (event->type() == QEvent::MouseMove && mouse->buttons().testFlag(Qt::LeftButton))
        emit dragged(mouse->globalPosition().toPoint());
    if (event->type() == QEvent::MouseButtonRelease && mouse->button() == Qt::LeftButton)
        emit dropped(mouse->globalPosition().toPoint());
    return false;
}

QList<QWidget*> StepCard::controls() const
{
    QList<QWidget*> all = findChildren<QWidget*>(Qt::FindDirectChildrenOnly)
                          + m_form->findChildren<QWidget*>() + m_arrays->findChildren<QWidget*>();
    all.removeIf([this](const QWidget* widget) {
        return !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy()
               || widget->window() != window();
    });
    return all;
}

// The name is a button, and would take Space from playing.
void StepCard::takeFocus()
{
    setFocus();
}

void StepCard::showSelected(bool isSelected)
{
    setProperty("selected", isSelected);
    style()->unpolish(this);
    style()->polish(this);
}

void StepCard::showTime(const QString& text, const QString& help)
{
    m_time->setText(text);
    m_time->setToolTip(help.isEmpty() ? QString() : plainToolTip(help));
}

void StepCard::showProblem(const QString& sentence)
{
    m_problem->setText(sentence);
    m_problem->setVisible(!sentence.isEmpty());
}

} // namespace slicewise
