#include "ui/code_dialog.h"

#include "gpu/lab/loop_code.h"
#include "ui/theme.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QGridLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QScreen>
#include <QTextBlock>

namespace slicewise {
namespace {

QPlainTextEdit* makeListing(const std::vector<CodeLine>& lines, QColor colour)
{
    auto* listing = new QPlainTextEdit;
    listing->setReadOnly(true);
    listing->setLineWrapMode(QPlainTextEdit::NoWrap);
    listing->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QStringList texts;
    for (const CodeLine& line : lines)
        texts << qt(line.text);
    listing->setPlainText(texts.join('\n'));

    colour.setAlpha(70);
    QList<QTextEdit::ExtraSelection> marks;
    for (int i = 0; i < std::ssize(lines); ++i) {
        if (!lines[i].differs)
            continue;
        QTextEdit::ExtraSelection mark{QTextCursor(listing->document()->findBlockByNumber(i)), {}};
        mark.format.setBackground(colour);
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        marks << mark;
    }
    listing->setExtraSelections(marks);
    return listing;
}

} // namespace

void showCode(QWidget* parent, const std::vector<Strategy>& strategies)
{
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("codeDialog");
    dialog->setWindowTitle(QDialog::tr("The Lanes' Loops"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QGridLayout(dialog);
    const auto loops = loopCode(strategies);
    const auto count = static_cast<int>(loops.size());
    for (int lane = 0; lane < count; ++lane) {
        QLabel* title = makeSteadyLabel("", "title");
        title->setText(qt(strategies[lane].title));
        QPlainTextEdit* listing = makeListing(loops[lane], laneColour(lane));
        listing->setAccessibleName(title->text());
        layout->addWidget(title, 0, lane);
        layout->addWidget(listing, 1, lane);
    }
    QLabel* note = makeLabel("", "quiet");
    note->setText(QDialog::tr("Marked lines differ from the lane beside. Two kernels stand for the "
                              "recipe, and error checks are left out."));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    layout->addWidget(note, 2, 0, 1, count);
    layout->addWidget(buttons, 3, 0, 1, count);
    dialog->resize(QSize(430 * count, 640).boundedTo(parent->screen()->availableSize()));
    dialog->show();
}

} // namespace slicewise
