#include "app/saved/comparison_file.h"

#include "app/io/input_file.h"
#include "app/io/input_text.h"
#include "app/report/comparison_report.h"
#include "app/report/qt_text.h"
#include "app/saved/command_line.h"
#include "app/saved/report_file.h"
#include "gpu/core/error.h"
#include "gpu/recipe/flags.h"

#include <QJsonDocument>

namespace slicewise {
namespace {

ReportKind kindOf(ComparisonFormat format)
{
    return format == ComparisonFormat::Csv     ? ReportKind::Table
           : format == ComparisonFormat::Html  ? ReportKind::Page
           : format == ComparisonFormat::Trace ? ReportKind::Trace
                                               : ReportKind::Comparison;
}

} // namespace

ComparisonFormat savedFormatOf(const std::string& path)
{
    return qt(path).section('.', -1).startsWith("htm", Qt::CaseInsensitive)
               ? ComparisonFormat::Html
               : ComparisonFormat::Json;
}

ComparisonFile::ComparisonFile(const std::string& path, ComparisonFormat format, bool isForced)
    : m_file(path, isForced || holdsEarlierReport(path, kindOf(format))), m_format(format)
{
}

void ComparisonFile::save(const Comparison& comparison)
{
    std::string text;
    if (m_format == ComparisonFormat::Csv)
        text = comparisonCsv(comparison);
    else if (m_format == ComparisonFormat::Html)
        text = comparisonHtml(comparison);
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

Comparison readComparison(const QJsonObject& json, const std::string& input)
{
    try {
        Comparison comparison = comparisonFrom(json);
        try {
            comparison.recipe = optionText(parseRecipe(comparison.recipe));
        } catch (const UsageError& error) {
            std::string cause = error.what();
            throw Error("its recipe, " + comparison.recipe + ", is wrong. "
                        + cause.erase(cause.size() - cause.ends_with('.')));
        }
        comparison.input = typedInput(comparison.input);
        if (comparison.command.empty())
            comparison.command = compareCommandFor(comparison.input, comparison);
        return comparison;
    } catch (const Error& error) {
        throw InputError(cannotRead(input, error.what()));
    }
}

} // namespace slicewise
