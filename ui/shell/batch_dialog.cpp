#include "ui/shell/batch_dialog.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "gpu/recipe/steps_text.h"
#include "ui/shell/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/save_dialogs.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace slicewise {
namespace {

class BatchDialog : public QDialog {
public:
    BatchDialog(QWidget* parent, WindowModel& model) : QDialog(parent), m_model(model)
    {
        setObjectName("batchDialog");
        setWindowTitle(tr("Process a Folder"));
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(fontMetrics().averageCharWidth() * 80);
        auto* form = new QFormLayout(this);
        const std::string steps = stepsText(withoutIdleSteps(model.workspace().recipe()).steps);
        QLabel* recipe = makeLabel("batchRecipe");
        recipe->setText(steps.empty() ? tr("None: each file is copied") : qt(steps));
        recipe->setWordWrap(true);
        form->addRow(tr("Steps"), recipe);
        if (model.workspace().hasCorrections()) {
            QLabel* corrections = makeLabel("batchCorrections");
            corrections->setText(tr("As corrected for %1, in each file that states no others")
                                     .arg(shortNameOf(model.workspace().lastChosen().name())));
            corrections->setWordWrap(true);
            form->addRow(tr("Axes and sizes"), corrections);
        }
        addFolder(form, m_from, "batchFrom", tr("&Files in"),
                  tr("The folder whose files are processed"));
        addFolder(form, m_into, "batchInto", tr("Results &into"),
                  tr("It is made if it is missing"));
        addField(form, "batchName", tr("&Name"), m_name,
                 tr("{name} stands for each file's name, without its ending"));
        for (const OutputFilter& kind : m_kinds)
            m_kind->addItem(qt(kind.text));
        addField(form, "batchFormat", tr("F&ormat"), m_kind, tr("The format of the results"));
        addField(form, "batchReplace", "", m_replaces,
                 tr("A result of this recipe and file is always kept as it is"));
        m_plan->setWordWrap(true);
        m_plan->setAlignment(Qt::AlignTop);
        m_plan->setMinimumHeight(3 * fontMetrics().lineSpacing());
        form->addRow(m_plan);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        m_start = buttons->addButton(tr("&Process"), QDialogButtonBox::AcceptRole);
        m_start->setDefault(true);
        form->addRow(buttons);

        m_from->setText(QDir(folderOf(model.workspace())).absolutePath());
        m_into->setPlaceholderText(tr("The folder results, beside the files"));
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, &BatchDialog::start);
        for (QLineEdit* field : {m_from, m_into, m_name})
            connect(field, &QLineEdit::textChanged, this, &BatchDialog::plan);
        connect(m_kind, &QComboBox::currentIndexChanged, this, &BatchDialog::plan);
        plan();
    }

private:
    void addFolder(QFormLayout* form, QLineEdit* field, const char* name, const QString& label,
                   const QString& help)
    {
        addField(form, name, label, field, help);
        QAction* browse = field->addAction(themedIcon("open"), QLineEdit::TrailingPosition);
        browse->setText(tr("Choose a folder"));
        connect(browse, &QAction::triggered, this, [this, field] {
            QFileDialog* dialog = makeDialog(this, tr("Choose a Folder"), field->text());
            dialog->setFileMode(QFileDialog::Directory);
            connect(dialog, &QFileDialog::fileSelected, field, &QLineEdit::setText);
            dialog->open();
        });
    }

    // A folder of results that is not given whole is counted from that of the files.
    QString resultsFolder() const
    {
        const QString typed = m_into->text().trimmed();
        return QDir(m_from->text().trimmed()).absoluteFilePath(typed.isEmpty() ? "results" : typed);
    }

    // Listing a folder on a network may take a while.
    void plan()
    {
        m_planning.advance();
        m_items.clear();
        m_start->setEnabled(false);
        const NamedOutput output =
            nameOutput(QDir(resultsFolder()).filePath(m_name->text().trimmed()).toStdString(),
                       m_kinds[m_kind->currentIndex()]);
        m_deflates = output.deflates;
        const auto show = m_planning.guard([this](const std::vector<BatchItem>& items) {
            m_items = items;
            m_start->setEnabled(!items.empty());
            m_plan->setText(items.empty() ? tr("This folder holds no image files.")
                                          : tr("%1. The first, %2, becomes %3.")
                                                .arg(qt(countText(items.size(), "file")),
                                                     shortNameOf(items[0].input.paths[0]),
                                                     qt(items[0].output)));
        });
        m_model.workspace().onFileThread(
            m_planning.guardFailure(
                [this](const Failure& failure) { m_plan->setText(failure.message); }),
            [show, pattern = output.path, results = resultsFolder(),
             folder = m_from->text().trimmed().toStdString()] {
                if (!namesEachOutput(pattern))
                    throw UsageError(
                        "The name needs {name} in it, so that each result has its own.");
                Input inputs;
                inputs.paths = imagesInFolder(folder);
                if (inputs.paths.empty()) { // Each of its folders may hold a series.
                    inputs.paths = foldersInFolder(folder);
                    std::erase_if(inputs.paths, [&](const std::string& path) {
                        return QDir(qt(path)) == QDir(results);
                    });
                }
                show(planBatch(inputs, pattern));
            });
    }

    void start()
    {
        const auto corrections = std::make_shared<Corrections>(m_model.workspace().lastChosen());
        for (BatchItem& item : m_items)
            item.corrections = corrections;
        m_model.exports().add({nullptr,
                               m_model.workspace().recipe(),
                               {resultsFolder().toStdString(), m_replaces->isChecked(), m_deflates},
                               m_items});
        accept();
    }

    WindowModel& m_model;
    const std::vector<OutputFilter> m_kinds = outputFilters();
    QLineEdit* m_from = new QLineEdit;
    QLineEdit* m_into = new QLineEdit;
    QLineEdit* m_name = new QLineEdit("{name}_result");
    QComboBox* m_kind = new QComboBox;
    QCheckBox* m_replaces = new QCheckBox(tr("&Replace results of other recipes or files"));
    QLabel* m_plan = makeLabel("batchPlan", "quiet");
    QPushButton* m_start = nullptr;
    std::vector<BatchItem> m_items;
    bool m_deflates = false;
    Generation m_planning{*this};
};

} // namespace

void askForBatch(QWidget* parent, WindowModel& model)
{
    (new BatchDialog(parent, model))->open();
}

} // namespace slicewise
