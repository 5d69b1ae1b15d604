#pragma once

#include <QLabel>

namespace slicewise {

// A label whose length never moves anything else. A line that does not fit ends in an ellipsis,
// and a tooltip then has all of it.
class SteadyLabel : public QLabel {
    Q_OBJECT

public:
    SteadyLabel();

    // The short text stands in where the whole one does not fit.
    void setTexts(const QString& whole, const QString& shortened);
    QString shownText() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRect textBox() const;

    std::pair<QString, QString> m_shortening; // It holds only while its first is the text.
};

} // namespace slicewise
