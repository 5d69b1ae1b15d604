#pragma once

#include "app/io/plane_writer.h"
#include "gpu/backends/backends.h"
#include "tests/support/stacks.h"

#include <QDir>
#include <QFile>
#include <QTemporaryDir>

namespace slicewise::test {

// A temporary folder. Each function returns the file's whole path.
class Folder {
public:
    std::string path(const QString& name) const { return m_folder.filePath(name).toStdString(); }

    std::string write(const QString& name, const QByteArray& bytes) const
    {
        QFile file(m_folder.filePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
            qFatal("Could not write a test file.");
        return path(name);
    }

    // With the product's own writer.
    std::string save(const QString& name, const Stack& stack) const
    {
        const HostStack planes = hostStackOf(stack);
        const auto writer =
            writerFor(path(name))({path(name), true, planes.shape(), planes.count()});
        writer->take(planes.batch(), *openDevice(Backend::Cpu).device->queue());
        writer->commit();
        return path(name);
    }

    QStringList names() const
    {
        return QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden);
    }

private:
    QTemporaryDir m_folder;
};

inline QByteArray contentsOf(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace slicewise::test
