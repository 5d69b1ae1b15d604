#include "ui/shell/banner.h"

#include "app/report/qt_text.h"
#include "ui/shell/raw_dialog.h"
#include "ui/widgets/controls.h"

#include <QFontDatabase>
#include <QHBoxLayout>
#include <QStyle>
#include <QToolButton>

namespace slicewise {

Banner::Banner(WindowModel& model)
    : m_text(makeLabel("bannerText")), m_raw(new QToolButton), m_allow(new QToolButton)
{
    Workspace& workspace = model.workspace();
    setObjectName("banner");
    m_text->setWordWrap(true);
    m_text->setMinimumWidth(1); // A long path has no place to wrap, and would widen the window.
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));
    dismiss->setToolTip(tr("Hide this message"));
    m_raw->setToolTip(tr("Give the size and type of its pixels"));
    m_raw->setObjectName("openAsRaw");
    m_raw->setText(tr("Open as Raw..."));
    m_allow->setText(tr("Allow"));
    nameControl(m_allow, "allowKernelInBanner", m_allow->text(),
                tr("Compile and run it, now and whenever its file is saved"));
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_raw);
    layout->addWidget(m_allow);
    layout->addWidget(dismiss);
    hide();

    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(&workspace, &Workspace::opening, this, &QWidget::hide);
    connect(&workspace, &Workspace::openFailed, this, [this](const Failure& failure) {
        if (!failure.choices.empty()) // A dialog offers the choices.
            return;
        say(Kind::OpenError, failure.message);
        m_raw->setVisible(failure.mayBeRaw);
        m_refused = failure.input;
    });
    connect(m_raw, &QToolButton::clicked, this,
            [this, &workspace] { (new RawDialog(window(), workspace, m_refused))->open(); });
    connect(m_allow, &QToolButton::clicked, this,
            [this, &workspace] { workspace.allowKernel(m_kernel); });
    const auto sayNotSaved = [this](const Failure& failure) {
        say(Kind::OpenError, failure.message);
    };
    connect(&workspace, &Workspace::saveFailed, this, sayNotSaved);
    connect(&model.exports(), &ExportQueue::failed, this, sayNotSaved);
    connect(&workspace, &Workspace::inputChanged, this, [this](const Failure& failure) {
        say(Kind::OpenError,
            tr("%1 Open it again, or the view may mix old and new planes.").arg(failure.message));
    });
    for (const auto& controller : model.controllers()) {
        connect(controller.get(), &ViewController::failed, this, [this](const Failure& failure) {
            say(Kind::JobError, failure.message);
            m_kernel = failure.unallowedKernel;
            m_allow->setVisible(!m_kernel.empty());
        });
        connect(controller.get(), &ViewController::restarted, this, [this] {
            if (m_kind == Kind::JobError)
                hide();
        });
    }
    connect(&workspace, &Workspace::opened, this, [this, &workspace] {
        const StackInfo& info = workspace.stack()->source->info();
        QStringList warnings;
        for (const std::string& sentence : info.missing)
            warnings << (warnings.isEmpty() ? tr("Incomplete: %1") : "%1").arg(qt(sentence));
        for (const std::string& warning : info.warnings) {
            if (std::ranges::count(info.missing, warning) == 0)
                warnings << qt(warning);
        }
        if (!warnings.isEmpty())
            say(Kind::Warning, warnings.join(' '));
    });
}

void Banner::say(Kind kind, const QString& text)
{
    m_kind = kind;
    m_raw->hide();
    m_allow->hide();
    // A compiler puts its marks under the characters of the line before.
    m_text->setFont(text.contains('\n') ? QFontDatabase::systemFont(QFontDatabase::FixedFont)
                                        : font());
    m_text->setText(text);
    setProperty("warning", kind == Kind::Warning);
    style()->unpolish(this);
    style()->polish(this);
    show();
}

} // namespace slicewise
