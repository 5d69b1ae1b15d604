#include "ui/watch/command_bar.h"

#include "app/tracing/reuse_trial.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/save_dialogs.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

namespace slicewise {

CommandBar::CommandBar(WatchController& controller)
    : m_controller(controller),
      m_command(new QLineEdit),
      m_folderButton(new QPushButton),
      m_tries(new QCheckBox(
          tr("Then run it up to %1 more times, to try reuse").arg(2 * watch::mostPairs))),
      m_run(new QPushButton)
{
    m_command->setPlaceholderText(tr("Your program, such as ./loop or python3 loop.py"));
    nameControl(m_command, "watchCommand", tr("Command"), tr("The program and its arguments"));
    nameControl(m_folderButton, "watchFolder", tr("Folder"), {});
    nameControl(
        m_tries, "watchTries", tr("Try reuse"),
        plainToolTip(tr("Measures what allocating once would gain, by reusing freed blocks "
                        "behind the program's back. Whatever else the program does, it does "
                        "each time.")));
    nameControl(m_run, "watchRun", tr("Watch or stop"), {});
    m_run->setMinimumWidth(80);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_command, 1);
    layout->addWidget(m_folderButton);
    layout->addWidget(m_tries);
    layout->addWidget(m_run);

    connect(m_command, &QLineEdit::returnPressed, this, &CommandBar::start);
    connect(m_folderButton, &QPushButton::clicked, this, &CommandBar::chooseFolder);
    connect(m_run, &QPushButton::clicked, this,
            [this] { m_controller.isRunning() ? m_controller.stop() : start(); });
    connect(&controller, &WatchController::reported, this, &CommandBar::showState);
    setFolder({});
    showState();
}

void CommandBar::restoreSettings(const QVariantMap& settings)
{
    m_command->setText(settings[watchCommandKey].toString());
    setFolder(settings[watchFolderKey].toString());
}

void CommandBar::rememberSettings(QVariantMap& settings) const
{
    settings[watchCommandKey] = m_command->text();
    settings[watchFolderKey] = m_folder;
}

void CommandBar::start()
{
    m_controller.start(m_command->text(), m_folder, m_tries->isChecked());
}

void CommandBar::chooseFolder()
{
    QFileDialog* dialog = makeDialog(window(), tr("Run the Program In"), m_folder);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, &CommandBar::setFolder);
    dialog->open();
}

// An empty folder stands for the one in which slicewise was started.
void CommandBar::setFolder(const QString& folder)
{
    constexpr int widest = 140;
    m_folder = folder;
    const QString path = folder.isEmpty() ? QDir::currentPath() : folder;
    const QString name = fontMetrics().elidedText(QDir(path).dirName(), Qt::ElideMiddle, widest);
    m_folderButton->setText(tr("In %1/").arg(name).replace("&", "&&"));
    m_folderButton->setToolTip(plainToolTip(tr("The program runs in %1").arg(path)));
}

void CommandBar::showState()
{
    const bool isRunning = m_controller.isRunning();
    m_run->setText(isRunning ? tr("Stop") : tr("Watch"));
    m_run->setToolTip(isRunning ? tr("Ask the program to end. A second click kills it")
                                : tr("Start the program, and watch it"));
    m_command->setReadOnly(isRunning);
    m_folderButton->setEnabled(!isRunning);
    m_tries->setEnabled(!isRunning);
}

} // namespace slicewise
