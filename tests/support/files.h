#pragma once

#include "app/io/plane_writer.h"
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
        QFileInfo(file).dir().mkpath(".");
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
            qFatal("Could not write a test file.");
        return path(name);
    }

    // With the product's own writer.
    std::string save(const QString& name, const Stack& stack, std::optional<Axes> axes = {},
                     const Calibration& calibration = {}, const Metadata& metadata = {}) const
    {
        const HostStack planes = hostStackOf(stack);
        StackInfo info{"", planes.shape(), planes.count(),
                       axes.value_or(Axes{1, planes.count(), 1}), calibration};
        info.metadata = metadata;
        const auto writer = openWriter({path(name), true, info});
        writer->write(planes.batch());
        writer->commit();
        return path(name);
    }

    QStringList names() const
    {
        return QDir(m_folder.path())
            .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

private:
    QTemporaryDir m_folder;
};

template <class Number>
QByteArray bytesOf(const std::vector<double>& values, bool isBigEndian = false)
{
    QByteArray bytes;
    for (const double value : values) {
        const auto number = static_cast<Number>(value);
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
        if (isBigEndian)
            std::reverse(bytes.end() - sizeof number, bytes.end());
    }
    return bytes;
}

inline QByteArray npyFile(const QByteArray& dictionary, const QByteArray& data)
{
    return QByteArray("\x93NUMPY\x01\x00", 8) + char(dictionary.size() + 1) + '\0' + dictionary
           + '\n' + data;
}

inline QString warningsOf(const Input& input)
{
    QString all;
    const SourcePointer source = openSource(input);
    for (const std::string& warning : source->info().warnings)
        all += QString::fromStdString(warning) + " ";
    return all;
}

// The first value of each plane.
inline std::vector<double> cornersOf(const Input& input)
{
    std::vector<double> corners;
    for (const Image& plane : readStack(input))
        corners.push_back(plane.values[0]);
    return corners;
}

inline QByteArray contentsOf(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

// Of this process.
inline double residentMegabytes()
{
    return contentsOf("/proc/self/statm").split(' ')[1].toDouble() * 4096 / 1e6;
}

} // namespace slicewise::test
