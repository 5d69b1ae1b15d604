#include "ui/watch/finding_panel.h"

#include "app/report/watch_report_text.h"
#include "gpu/trace/advice.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTextBlock>

namespace slicewise {

FindingPanel::FindingPanel()
    : m_advice(makeSteadyLabel("findingAdvice", "advice")),
      m_place(makeSteadyLabel("findingPlace", "quiet")),
      m_source(new QPlainTextEdit)
{
    constexpr int linesOfSource = 9;
    m_advice->setWordWrap(true);
    m_place->setTextInteractionFlags(Qt::TextSelectableByMouse);
    nameControl(m_source, "findingSource", tr("Source"), {});
    m_source->setReadOnly(true);
    m_source->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_source->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_source->setTabStopDistance(4 * m_source->fontMetrics().horizontalAdvance(' '));
    m_source->setFixedHeight(linesOfSource * m_source->fontMetrics().lineSpacing() + 24);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_advice);
    layout->addWidget(m_place);
    layout->addWidget(m_source);
}

void FindingPanel::showFinding(const watch::Finding* finding)
{
    setVisible(finding != nullptr);
    if (!finding)
        return;
    QString place = qt(placeText(finding->place));
    for (const watch::Place& caller : finding->callers)
        place += tr(", from %1").arg(qt(shortPlaceText(caller)));
    for (const watch::Place& caller : finding->otherCallers)
        place += tr("; also from %1").arg(qt(shortPlaceText(caller)));
    m_advice->setText(qt(finding->advice));
    m_place->setText(place);
    m_place->setToolTip(plainToolTip(place));
    showSource(*finding);
}

void FindingPanel::showSource(const watch::Finding& finding)
{
    const watch::SourceLines& source = finding.source;
    QStringList lines;
    for (int number = source.firstLine; const std::string& line : source.lines)
        lines << QString::number(number++).rightJustified(5) + "  " + qt(line);
    m_source->setVisible(!lines.isEmpty());
    if (const QString text = lines.join('\n'); text != m_source->toPlainText())
        m_source->setPlainText(text);
    const QTextBlock line =
        m_source->document()->findBlockByNumber(finding.place.line - source.firstLine);
    QTextEdit::ExtraSelection mark{line.isValid() ? QTextCursor(line) : QTextCursor(), {}};
    QColor faint = accentColour();
    faint.setAlpha(90);
    mark.format.setBackground(faint);
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    m_source->setExtraSelections({mark});
}

} // namespace slicewise
