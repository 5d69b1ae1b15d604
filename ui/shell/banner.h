#pragma once

#include "app/window/window_model.h"

#include <QLabel>
#include <QToolButton>

namespace slicewise {

// Errors and warnings, above the view and in nobody's way.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(WindowModel& model);

private:
    enum class Kind { Warning, OpenError, JobError };

    void say(Kind kind, const QString& text);

    QLabel* m_text;
    QToolButton* m_raw;
    QToolButton* m_allow;
    std::string m_kernel; // That it would allow.
    Input m_refused;
    Kind m_kind = Kind::Warning;
};

} // namespace slicewise
