#pragma once

#include "app/watch/watch_controller.h"
#include "ui/shell/view_page.h"

class QLabel;
class QPlainTextEdit;

namespace slicewise {

class CommandBar;
class FindingList;
class FindingPanel;
class Timeline;

// The user's own program: the verdict, the findings, and what it does over time.
class WatchView : public ViewPage {
    Q_OBJECT

public:
    explicit WatchView(const ViewHost& host);

    ImageView* mainPicture() const override { return nullptr; }
    QWidget* makeSidePanel() override;
    std::chrono::milliseconds settlingTime() const override
    {
        return std::chrono::milliseconds(300);
    }
    void setCurrent(bool /*isCurrent*/) override { }
    void restoreSettings(const QVariantMap& settings) override;
    void rememberSettings(QVariantMap& settings) const override;
    std::optional<StackSummary> stackSummary() const override;
    QString paceText() const override;

private:
    QWidget* makePlots();
    void showReport();
    void showSelected();
    void showOutput();

    WatchController& m_controller;
    CommandBar* m_commandBar;
    QLabel* m_recording;
    QLabel* m_verdict;
    QLabel* m_tried;
    QLabel* m_notes;
    FindingList* m_findings;
    FindingPanel* m_finding;
    Timeline* m_timeline;
    QPlainTextEdit* m_output;
    QString m_shownOutput;
    QAction* m_save;
};

} // namespace slicewise
