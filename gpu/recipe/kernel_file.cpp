#include "gpu/recipe/kernel_file.h"

#include "gpu/core/arithmetic.h"
#include "gpu/core/error.h"
#include "gpu/core/number_text.h"
#include "gpu/recipe/text_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

namespace slicewise {
namespace {

using Role = KernelArgument::Role;

struct CodeToken {
    std::string_view text;
    int line;
};
using CodeTokens = std::span<const CodeToken>;

struct Unreadable : UsageError {
    Unreadable(int where, const std::string& why) : UsageError(why), line(where) { }
    int line;
};

constexpr const char* usualSignature = "__global__ void step(Plane<const In> in, Plane<Real> out)";

// The length of the comment, string, word or single character at the start of the text.
std::size_t lengthOfToken(std::string_view text)
{
    const auto through = [&](std::string_view end) {
        const std::size_t found = text.find(end, 2);
        return found == std::string_view::npos ? text.size() : found + end.size();
    };
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return through("*/");
    std::size_t length = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (length < text.size() && text[length] != text[0] && text[length] != '\n')
            length += text[length] == '\\' ? 2 : 1;
        return std::min(length + 1, text.size());
    }
    const auto isInWord = [](unsigned char c) { return c < 128 && (std::isalnum(c) || c == '_'); };
    while (isInWord(text[0]) && length < text.size() && isInWord(text[length]))
        ++length;
    return length;
}

// Without blanks and comments, and without the words that say nothing about a type's bits.
std::vector<CodeToken> codeTokensOf(std::string_view text)
{
    constexpr std::array<std::string_view, 5> idle{"const", "std", ":", "__grid_constant__",
                                                   "__restrict__"};
    std::vector<CodeToken> tokens;
    for (int line = 1; !text.empty();) {
        const std::string_view token = text.substr(0, lengthOfToken(text));
        if (!trimmed(token).empty() && !token.starts_with("//") && !token.starts_with("/*")
            && std::ranges::count(idle, token) == 0)
            tokens.push_back({token, line});
        line += static_cast<int>(std::ranges::count(token, '\n'));
        text.remove_prefix(token.size());
    }
    return tokens;
}

std::string joinedText(CodeTokens tokens, const char* between)
{
    std::string text;
    for (const CodeToken& token : tokens)
        text.append(text.empty() ? "" : between).append(token.text);
    return text;
}

std::optional<DeclaredType> declaredType(CodeTokens words)
{
    constexpr Names<PixelType, 8> types{{{
        {PixelType::UInt8, "unsigned char", {"uint8_t"}},
        {PixelType::Int8, "signed char", {"int8_t"}},
        {PixelType::UInt16, "unsigned short", {"uint16_t"}},
        {PixelType::Int16, "short", {"int16_t"}},
        {PixelType::UInt32, "unsigned", {"uint32_t", "unsigned int"}},
        {PixelType::Int32, "int", {"int32_t"}},
        {PixelType::Float32, "float"},
        {PixelType::Float64, "double"},
    }}};
    const std::string name = joinedText(words, " ");
    if (name == "In" || name == "Real")
        return DeclaredType{name == "In" ? DeclaredType::Kind::In : DeclaredType::Kind::Real};
    const auto fixed = types.find(name);
    return fixed ? std::optional(DeclaredType{.fixed = *fixed}) : std::nullopt;
}

double defaultValue(CodeTokens tokens, const CodeToken& name)
{
    std::string text = joinedText(tokens, "");
    if (text.ends_with('f') || text.ends_with('F') || text.ends_with('u'))
        text.pop_back();
    if (const auto value = parseNumber<double>(text))
        return *value;
    throw Unreadable(name.line,
                     "The default of " + std::string(name.text) + " must be a plain number.");
}

// The first plane is the input, and the second the output.
KernelArgument argumentIn(CodeTokens tokens, int planesBefore, int line)
{
    const std::size_t end = std::ranges::find(tokens, "=", &CodeToken::text) - tokens.begin();
    if (end < 2)
        throw Unreadable(line, std::string("Each argument needs a type and a name, as in ")
                                   + usualSignature + ".");
    const CodeToken& named = tokens[end - 1];
    const std::string name(named.text);
    const CodeTokens type = tokens.first(end - 1);
    if (joinedText(type, " ") == "Array")
        return {Role::Array, name};
    if (joinedText(type, " ") == "int" && name == "slice")
        return {Role::Slice, name, {.fixed = PixelType::Int32}};

    const bool isPlane = type.size() > 3 && type[0].text == "Plane" && type[1].text == "<"
                         && type.back().text == ">";
    const auto declared = declaredType(isPlane ? type.subspan(2, type.size() - 3) : type);
    if (!declared || (isPlane && planesBefore == 2)) {
        throw Unreadable(named.line,
                         "slicewise cannot pass " + name
                             + ". A kernel takes Plane<const T> in, Plane<T> out, and then any of "
                               "int slice, Array NAME, and numbers such as "
                               "float gain. A plane has its data, pitch, width and height.");
    }
    if (isPlane)
        return {planesBefore == 0 ? Role::Input : Role::Output, name, *declared};
    return {Role::Parameter, name, *declared,
            end < tokens.size() ? std::optional(defaultValue(tokens.subspan(end + 1), named))
                                : std::nullopt};
}

// The tokens from a kernel's name on. Of several kernels, that is the one called step.
CodeTokens kernelIn(CodeTokens tokens)
{
    std::vector<CodeTokens> kernels;
    bool isGlobal = false;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        isGlobal = isGlobal || tokens[i].text == "__global__";
        if (!isGlobal || tokens[i + 1].text != "(" || tokens[i].text.starts_with("__"))
            continue;
        if (tokens[i].text == "step")
            return tokens.subspan(i);
        kernels.push_back(tokens.subspan(i));
        isGlobal = false;
    }
    if (kernels.empty())
        throw Unreadable(1,
                         std::string("There is no kernel. Write one as ") + usualSignature + ".");
    if (kernels.back()[0].text != kernels[0][0].text)
        throw Unreadable(kernels.back()[0].line,
                         "There are several kernels. Call the one to run step.");
    return kernels[0];
}

std::vector<KernelArgument> argumentsOf(CodeTokens kernel)
{
    constexpr std::size_t most = 35; // Two planes, the slice, and 16 each of parameters and arrays.
    std::vector<KernelArgument> arguments;
    int planes = 0;
    for (std::size_t first = 2, i = 2; kernel[i - 1].text != ")"; ++i) {
        if (i == kernel.size() || kernel[i].text == "{" || kernel[i].text == ";")
            throw Unreadable(kernel[i - 1].line,
                             "The bracket round the kernel's arguments is never closed.");
        if (kernel[i].text != "," && kernel[i].text != ")")
            continue;
        if (arguments.size() == most)
            throw Unreadable(kernel[i].line,
                             "A kernel may have " + std::to_string(most) + " arguments at most.");
        arguments.push_back(argumentIn(kernel.subspan(first, i - first), planes, kernel[i].line));
        planes += arguments.back().role <= Role::Output;
        first = i + 1;
    }
    if (planes < 2)
        throw Unreadable(kernel[0].line,
                         std::string("The kernel needs an input and an output, as in ")
                             + usualSignature + ".");
    return arguments;
}

void readBlockSize(CodeTokens tokens, KernelSource& source)
{
    constexpr int mostThreads = 1024;
    int line = 1;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        const std::string_view name = tokens[i + 1].text;
        if (tokens[i].text == "define" && (name == "BLOCK_WIDTH" || name == "BLOCK_HEIGHT")) {
            (name == "BLOCK_WIDTH" ? source.blockWidth : source.blockHeight) =
                parseNumber<int>(tokens[i + 2].text).value_or(0);
            line = tokens[i].line;
        }
    }
    if (const long threads = long(source.blockWidth) * source.blockHeight;
        threads < 1 || threads > mostThreads)
        throw Unreadable(
            line,
            "BLOCK_WIDTH and BLOCK_HEIGHT must be plain numbers that give from 1 to 1024 threads.");
}

} // namespace

PixelType DeclaredType::forInput(PixelType input) const
{
    return kind == Kind::Fixed ? fixed : kind == Kind::In ? input : realTypeFor(input);
}

std::vector<KernelArgument> KernelFile::arguments(Role role) const
{
    std::vector<KernelArgument> found = source ? source->arguments : std::vector<KernelArgument>();
    std::erase_if(found, [role](const KernelArgument& argument) { return argument.role != role; });
    return found;
}

KernelSource parseKernel(std::string text, const std::string& name)
{
    if (constexpr std::string_view byteOrderMark = "\uFEFF"; text.starts_with(byteOrderMark))
        text.erase(0, byteOrderMark.size());
    KernelSource source{std::move(text), {}, {}};
    try {
        const std::vector<CodeToken> tokens = codeTokensOf(source.text);
        const CodeTokens kernel = kernelIn(tokens);
        source.function = kernel[0].text;
        source.arguments = argumentsOf(kernel);
        readBlockSize(tokens, source);
    } catch (const Unreadable& error) {
        source.problem = name + "(" + std::to_string(error.line) + "): " + error.what();
    }
    return source;
}

std::shared_ptr<const KernelSource> readKernel(const std::string& path)
{
    try {
        return std::make_shared<const KernelSource>(
            parseKernel(readTextFile(path, "a kernel"), path.substr(path.rfind('/') + 1)));
    } catch (const UsageError& error) {
        return std::make_shared<const KernelSource>(
            KernelSource{.text = {}, .function = {}, .arguments = {}, .problem = error.what()});
    }
}

} // namespace slicewise
