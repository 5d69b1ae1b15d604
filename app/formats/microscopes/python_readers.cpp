#include "app/formats/microscopes/python_readers.h"

#include "app/io/program_files.h"

#include <QJsonDocument>
#include <QStandardPaths>
#include <fmt/core.h>

namespace slicewise {
namespace {

// ./run puts the readers into build/readers, and slicewise-install-readers among the data of the
// user or the system.
std::string findPython()
{
    if (const QByteArray named = qgetenv("SLICEWISE_PYTHON"); !named.isEmpty())
        return named.toStdString();
    const std::string built = fileOfProgram("../readers/bin/python", {});
    const QString installed =
        QStandardPaths::locate(QStandardPaths::GenericDataLocation, "slicewise/readers/bin/python");
    return !built.empty() ? built : !installed.isEmpty() ? installed.toStdString() : "python3";
}

// -I keeps Python from importing what lies in the current folder, beside the user's data.
ChildCommand readersCommand()
{
    return {findPython(),
            {"-I", "-B",
             fileOfProgram("python_readers/slicewise_readers.py", SLICEWISE_DATA_FROM_PROGRAM)}};
}

} // namespace

PythonReaders::PythonReaders() : m_helper(readersCommand()) { }

std::shared_ptr<PythonReaders> PythonReaders::shared()
{
    static std::mutex mutex;
    static std::weak_ptr<PythonReaders> last;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<PythonReaders> readers = last.lock();
    if (!readers)
        last = readers = std::shared_ptr<PythonReaders>(new PythonReaders);
    return readers;
}

PythonReaders::Answer PythonReaders::ask(const QJsonObject& request, const InputFile& file,
                                         const std::string& library)
{
    const double patience = 20 + static_cast<double>(file.size()) / 1e7;
    const auto failAsMissing = [&] {
        file.fail(fmt::format("that needs Python with the package {}. Install it with the command "
                              "slicewise-install-readers",
                              library));
    };
    std::string reply;
    try {
        const std::scoped_lock lock(m_mutex);
        reply = m_helper.call(QJsonDocument(request).toJson().toStdString(), patience);
    } catch (const HelperCrashed&) {
        file.fail(library + " crashed or got stuck on it, so it is probably damaged");
    } catch (const Error&) {
        failAsMissing();
    }
    const std::size_t end = std::min(reply.find('\n'), reply.size());
    const QJsonObject json =
        QJsonDocument::fromJson(QByteArray(reply.data(), qsizetype(end))).object();
    if (json.contains("lacks"))
        failAsMissing();
    if (json.contains("error"))
        file.fail(json["error"].toString().toStdString());
    return {json, std::move(reply.erase(0, end + 1))};
}

} // namespace slicewise
