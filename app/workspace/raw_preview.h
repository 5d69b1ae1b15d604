#pragma once

#include "app/worker/generation.h"

#include <QImage>
#include <QThreadPool>

namespace slicewise {

// Shows what a file looks like as raw pixels of some layout. It lives on the GUI thread.
class RawPreview : public QObject {
    Q_OBJECT

public:
    explicit RawPreview(QObject* parent) : QObject(parent) { m_thread.setMaxThreadCount(1); }
    ~RawPreview() override { m_thread.clear(); }

    // A request replaces any other that has not been answered.
    void request(const std::string& path, const RawLayout& layout, int plane);

signals:
    // The picture is null if the file holds no such plane.
    void ready(const QImage& picture, quint64 fileBytes);

private:
    Generation m_generation{*this};
    QThreadPool m_thread;
};

} // namespace slicewise
