#include "ui/watch/finding_list.h"

#include "app/report/watch_report_text.h"
#include "gpu/trace/advice.h"
#include "gpu/trace/verdict.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QPainter>
#include <QStyledItemDelegate>

namespace slicewise {
namespace {

// An item's first line is bold, and its last is quiet.
class FindingCard final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto lines = static_cast<int>(index.data().toString().count('\n') + 1);
        return {0, lines * option.fontMetrics.lineSpacing() + 3 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter,
                                              option.widget);
        const QStringList lines = index.data().toString().split('\n');
        QRect place = option.rect.adjusted(padding, padding, -padding, 0);
        for (int i = 0; i < lines.size(); ++i) {
            QFont font = option.font;
            font.setBold(i == 0);
            painter->setFont(font);
            painter->setPen(i + 1 == lines.size() ? quietTextColour()
                                                  : QApplication::palette().text().color());
            painter->drawText(
                place, QFontMetrics(font).elidedText(lines[i], Qt::ElideMiddle, place.width()));
            place.translate(0, option.fontMetrics.lineSpacing());
        }
    }

private:
    static constexpr int padding = 7;
};

} // namespace

FindingList::FindingList()
{
    nameControl(this, "findings", tr("Findings"), {});
    setItemDelegate(new FindingCard(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto choose = [this] {
        m_hasChosen = true;
        emit chosen();
    };
    connect(this, &QListWidget::currentRowChanged, this, choose);
    connect(this, &QListWidget::itemClicked, this, choose);
}

void FindingList::showFindings(const std::vector<watch::Finding>& findings)
{
    const watch::Finding* before = m_hasChosen ? selected() : nullptr;
    const auto isChosen = [&](const watch::Finding& each) {
        return before && each.kind == before->kind && each.place == before->place;
    };
    const auto same = std::ranges::find_if(findings, isChosen);
    const bool staysInRow =
        before && currentRow() < std::ssize(findings) && isChosen(findings[currentRow()]);
    m_findings = findings;
    const QSignalBlocker blocker(this);
    while (count() > std::ssize(findings))
        delete item(count() - 1);
    for (int row = 0; const watch::Finding& finding : findings) {
        if (row == count())
            addItem(QString());
        item(row)->setText(QStringList{qt(watch::kindNames.nameOf(finding.kind)),
                                       qt(shortPlaceText(finding.place)).simplified(),
                                       tr("Saves %1").arg(qt(savingText(finding))),
                                       qt(amountText(finding))}
                               .join('\n'));
        item(row++)->setToolTip(plainToolTip(qt(placeText(finding.place))));
    }
    if (!staysInRow)
        setCurrentRow(same == findings.end() ? 0 : static_cast<int>(same - findings.begin()));
}

const watch::Finding* FindingList::selected() const
{
    return currentRow() >= 0 ? &m_findings[currentRow()] : nullptr;
}

} // namespace slicewise
