#include "ui/banner.h"

#include "ui/theme.h"

#include <QHBoxLayout>
#include <QStyle>
#include <QToolButton>

namespace slicewise {

Banner::Banner(Workspace& workspace) : m_text(makeLabel("bannerText"))
{
    setObjectName("banner");
    m_text->setWordWrap(true);
    m_text->setMinimumWidth(1); // A long path has no place to wrap, and would widen the window.
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(m_text, 1);
    layout->addWidget(dismiss);
    hide();

    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(&workspace, &Workspace::opening, this, &QWidget::hide);
    connect(&workspace, &Workspace::openFailed, this,
            [this](const Failure& failure) { say(Kind::OpenError, failure.message); });
    connect(&workspace, &Workspace::saveFailed, this,
            [this](const Failure& failure) { say(Kind::OpenError, failure.message); });
    connect(&workspace, &Workspace::jobFailed, this,
            [this](const Failure& failure) { say(Kind::JobError, failure.message); });
    connect(&workspace, &Workspace::jobsRestarted, this, [this] {
        if (m_kind == Kind::JobError)
            hide();
    });
    connect(&workspace, &Workspace::opened, this, [this, &workspace] {
        QStringList warnings;
        for (const std::string& warning : workspace.stack()->source->info().warnings)
            warnings << qt(warning);
        if (!warnings.isEmpty())
            say(Kind::Warning, warnings.join(' '));
    });
}

void Banner::say(Kind kind, const QString& text)
{
    m_kind = kind;
    m_text->setText(text);
    setProperty("warning", kind == Kind::Warning);
    style()->unpolish(this);
    style()->polish(this);
    show();
}

} // namespace slicewise
