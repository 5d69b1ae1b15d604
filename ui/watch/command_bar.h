#pragma once

#include "app/watch/watch_controller.h"

#include <QVariantMap>
#include <QWidget>

class QCheckBox;
class QLineEdit;
class QPushButton;

namespace slicewise {

// Where the user types a command, and starts and stops it.
class CommandBar : public QWidget {
    Q_OBJECT

public:
    explicit CommandBar(WatchController& controller);

    void restoreSettings(const QVariantMap& settings);
    void rememberSettings(QVariantMap& settings) const;

private:
    void start();
    void chooseFolder();
    void setFolder(const QString& folder);
    void showState();

    WatchController& m_controller;
    QString m_folder;
    QLineEdit* m_command;
    QPushButton* m_folderButton;
    QCheckBox* m_tries;
    QPushButton* m_run;
};

} // namespace slicewise
