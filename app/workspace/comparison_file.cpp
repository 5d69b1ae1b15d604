#include "app/workspace/comparison_file.h"

#include "app/io/input_file.h"
#include "app/report/comparison_report.h"
#include "app/workspace/report_file.h"
#include "gpu/core/error.h"
#include "gpu/options/recipe_options.h"

#include <QFile>
#include <QJsonDocument>

namespace slicewise {
namespace {

// Without any byte order mark, which some editors add. Empty if it does not start like an object.
QByteArray jsonIn(const std::string& input)
{
    if (input == builtInRecording) {
        QFile resource(":/recording.json");
        return resource.open(QIODevice::ReadOnly) ? resource.readAll() : QByteArray();
    }
    if (std::error_code unknown;
        input.starts_with("sample:") || std::filesystem::is_directory(input, unknown))
        return {};
    const InputFile file(input);
    const std::string start = file.text(0, std::min<std::size_t>(file.size(), 64));
    const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    if (first == std::string::npos || start[first] != '{')
        return {};
    if (constexpr std::size_t mostBytes = 256 << 20; file.size() > mostBytes)
        file.fail("it is too large to be a comparison");
    return QByteArray::fromStdString(file.text(first, file.size() - first));
}

ReportKind kindOf(ComparisonFormat format)
{
    return format == ComparisonFormat::Csv     ? ReportKind::Table
           : format == ComparisonFormat::Trace ? ReportKind::Trace
                                               : ReportKind::Comparison;
}

} // namespace

ComparisonFile::ComparisonFile(const std::string& path, ComparisonFormat format, bool isForced)
    : m_file(path, isForced || holdsEarlierReport(path, kindOf(format))), m_format(format)
{
}

void ComparisonFile::save(const Comparison& comparison)
{
    std::string text;
    if (m_format == ComparisonFormat::Csv)
        text = comparisonCsv(comparison);
    else if (m_format == ComparisonFormat::Trace)
        text = comparisonTrace(comparison);
    else
        text = QJsonDocument(comparisonJson(comparison, Detail::FiguresAndPlots))
                   .toJson(QJsonDocument::Compact)
                   .toStdString()
               + '\n';
    m_file.write(std::as_bytes(std::span(text)));
    m_file.commit();
}

std::optional<QJsonObject> readJson(const std::string& input)
{
    const QByteArray json = jsonIn(input);
    if (json.isEmpty())
        return std::nullopt;
    QJsonParseError problem{};
    const QJsonDocument document = QJsonDocument::fromJson(json, &problem);
    if (problem.error != QJsonParseError::NoError)
        throw InputError(
            cannotRead(input, "the JSON is damaged (" + problem.errorString().toStdString() + ")"));
    return document.object();
}

Comparison readComparison(const QJsonObject& json, const std::string& input)
{
    try {
        Comparison comparison = comparisonFrom(json);
        try {
            parseRecipe(comparison.recipe);
        } catch (const UsageError&) {
            throw Error("this version does not know its recipe, " + comparison.recipe);
        }
        return comparison;
    } catch (const Error& error) {
        throw InputError(cannotRead(input, error.what()));
    }
}

} // namespace slicewise
