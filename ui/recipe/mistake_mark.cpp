#include "ui/recipe/mistake_mark.h"

#include <QPlainTextEdit>

namespace slicewise {

void markMistake(QPlainTextEdit* editor, TextPlace place)
{
    const QByteArray utf8 = editor->toPlainText().toUtf8();
    const auto positionOf = [&](std::size_t bytes) {
        return static_cast<int>(QString::fromUtf8(utf8.left(static_cast<qsizetype>(bytes))).size());
    };
    const int end = positionOf(place.end);
    QTextEdit::ExtraSelection mark{QTextCursor(editor->document()), {}};
    // Something that is missing at the end is marked on what comes last.
    mark.cursor.setPosition(std::max(0, std::min(positionOf(place.begin), end - 1)));
    mark.cursor.setPosition(end, QTextCursor::KeepAnchor);
    mark.format.setBackground(QColor(0xC6, 0x28, 0x28));
    mark.format.setForeground(Qt::white);
    mark.format.setFontUnderline(true);
    editor->setExtraSelections({mark});
}

} // namespace slicewise
