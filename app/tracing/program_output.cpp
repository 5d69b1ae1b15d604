#include "app/tracing/program_output.h"

#include "gpu/core/error.h"

#include <QDir>

#include <fcntl.h>

namespace slicewise::watch {

ProgramOutput::ProgramOutput() : m_nothing(open("/dev/null", O_RDONLY | O_CLOEXEC))
{
    std::string path = QDir::temp().filePath("slicewise-output-XXXXXX").toStdString();
    m_file = Descriptor(mkostemp(path.data(), O_APPEND | O_CLOEXEC));
    if (!m_nothing.isOpen() || !m_file.isOpen() || unlink(path.c_str()) != 0)
        throw Error("Could not make a file for the program's output: " + lastSystemError() + ".");
}

std::map<int, int> ProgramOutput::streams() const
{
    return {{0, m_nothing.get()}, {1, m_file.get()}, {2, m_file.get()}};
}

QString ProgramOutput::tail() const
{
    constexpr off_t longest = 8192;
    const off_t start = std::max<off_t>(0, lseek(m_file.get(), 0, SEEK_END) - longest);
    if (start > 0) // A file system that has no holes keeps it all.
        fallocate(m_file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, start);
    QByteArray bytes(longest, Qt::Uninitialized);
    bytes.resize(std::max<ssize_t>(0, pread(m_file.get(), bytes.data(), longest, start)));
    return QString::fromUtf8(bytes);
}

} // namespace slicewise::watch
