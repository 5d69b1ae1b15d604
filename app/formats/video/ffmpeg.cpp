#include "app/formats/video/ffmpeg.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <array>

namespace slicewise {

// The log is a file in memory, so ffmpeg never waits for it to be read.
FfmpegRun::FfmpegRun(const std::string& program, std::vector<std::string> arguments, int file,
                     Stream stream)
    : m_log(memfd_create("ffmpeg-log", MFD_CLOEXEC))
{
    constexpr double patience = 60;
    // FFREPORT would have it write a log of its own, and colours would get into this one.
    arguments.insert(arguments.begin(),
                     {"-u", "FFREPORT", "AV_LOG_FORCE_NOCOLOR=1", program, "-hide_banner"});
    if (QStandardPaths::findExecutable(program.c_str()).isEmpty()) {
        throw FfmpegMissing("video needs " + program
                            + ", which is not on the path. Install the package ffmpeg");
    }
    m_process.emplace(ChildCommand{"/usr/bin/env", std::move(arguments)},
                      std::map<int, int>{{stream == Stream::ToInput ? STDIN_FILENO : STDOUT_FILENO,
                                          m_stream.childs.get()},
                                         {STDERR_FILENO, m_log.get()},
                                         {3, file}});
    m_stream.childs = Descriptor();
    m_stream.setPatience(patience);
}

bool FfmpegRun::send(const void* data, std::size_t bytes) const
{
    return sendAll(m_stream.own.get(), data, bytes);
}

bool FfmpegRun::receive(void* data, std::size_t bytes) const
{
    return receiveAll(m_stream.own.get(), data, bytes);
}

std::optional<std::string> FfmpegRun::receiveRest() const
{
    std::string all;
    std::array<char, 1 << 16> piece{};
    for (;;) {
        const ssize_t count = recv(m_stream.own.get(), piece.data(), piece.size(), 0);
        if (count == 0)
            return all;
        if (count < 0 && errno != EINTR)
            return std::nullopt;
        all.append(piece.data(), std::max<ssize_t>(count, 0));
    }
}

void FfmpegRun::awaitEnd(const std::stop_token& stop) const
{
    constexpr int milliseconds = 20;
    shutdown(m_stream.own.get(), SHUT_WR);
    for (pollfd hangUp{m_stream.own.get(), POLLIN, 0}; !stop.stop_requested();) {
        if (poll(&hangUp, 1, milliseconds) > 0)
            return;
    }
}

bool FfmpegRun::finish()
{
    shutdown(m_stream.own.get(), SHUT_WR);
    return m_process.value().succeeds();
}

std::string FfmpegRun::takeLog()
{
    std::string text;
    std::array<char, 1 << 14> piece{};
    for (ssize_t count = 0;
         (count = pread(m_log.get(), piece.data(), piece.size(), m_logTaken + std::ssize(text)))
         > 0;)
        text.append(piece.data(), count);
    text.resize(text.rfind('\n') + 1);
    m_logTaken += std::ssize(text);
    // A long video's log would otherwise grow without end.
    fallocate(m_log.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, m_logTaken);
    return text;
}

// With its container named, a file cannot pass for a playlist that names others.
std::vector<std::string> inputArguments(const std::string& container)
{
    return {"-protocol_whitelist", "file", "-f", container, "-i", handedFile};
}

std::string firstComplaintIn(const std::string& log)
{
    static const QRegularExpression complaint(
        R"(^(?:\[[^]\n]*\] )*?\[(?:error|fatal|panic)\] (?:file:/dev/fd/3: )?(.*?)[.\s]*$)",
        QRegularExpression::MultilineOption);
    return complaint.match(QString::fromStdString(log)).captured(1).toStdString();
}

} // namespace slicewise
