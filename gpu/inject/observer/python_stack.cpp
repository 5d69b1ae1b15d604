// Python's own functions for frames need its global lock, and taking that inside a call to CUDA can
// deadlock. A thread's frames stand still while it is in such a call, so they are read from memory,
// with the help of functions that only read.

#include "gpu/inject/observer/python_stack.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string_view>

namespace slicewise::watch {
namespace {

constexpr int none = -1;

// Offsets in CPython's structs on 64-bit machines. They are fixed within a minor version.
struct Layout {
    std::string_view version;
    int frameInThread;
    int frameInCFrame; // 3.11 and 3.12 reach the frame through one more struct.
    int previous;
    int code;
    int instruction; // Before 3.11 a frame is an object, and tells its own line.
};

constexpr std::array layouts{
    Layout{"3.9.", 24, none, 24, 32, none}, Layout{"3.10.", 24, none, 24, 32, none},
    Layout{"3.11.", 56, 8, 48, 32, 56},     Layout{"3.12.", 56, 0, 8, 0, 56},
    Layout{"3.13.", 72, none, 8, 0, 56},    Layout{"3.14.", 72, none, 8, 0, 56},
};

constexpr int typeInObject = 8;
constexpr int sizeInType = 32;
constexpr int membersInType = 240;

struct Member { // PyMemberDef
    const char* name;
    int type;
    std::intptr_t offset;
    int flags;
    const char* help;
};

template <class Value = const char*>
Value fieldOf(const void* object, std::intptr_t offset)
{
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): most fields are pointers.
    std::memcpy(&value, static_cast<const char*>(object) + offset, sizeof(value));
    return value;
}

struct Interpreter {
    Layout layout;
    const void* codeType = nullptr;
    std::intptr_t fileInCode = 0;
    std::intptr_t nameInCode = 0;
    std::intptr_t instructionsInCode = 0;
    const void* (*thisThread)() = nullptr;
    int (*lineOfFrame)(const void*) = nullptr;
    int (*lineOfInstruction)(const void*, int) = nullptr;
    std::intptr_t (*lengthOf)(const void*) = nullptr;
    char32_t (*characterOf)(const void*, std::intptr_t) = nullptr;
};

template <class Pointer>
bool findInPython(Pointer& pointer, const char* name)
{
    pointer = reinterpret_cast<Pointer>(dlsym(RTLD_DEFAULT, name));
    return pointer != nullptr;
}

std::optional<Interpreter> findInterpreter()
{
    const char* (*versionText)() = nullptr;
    // Builds without the global lock, or that trace references, have other structs.
    if (!findInPython(versionText, "Py_GetVersion") || dlsym(RTLD_DEFAULT, "_Py_DecRefShared")
        || dlsym(RTLD_DEFAULT, "PyModule_Create2TraceRefs"))
        return std::nullopt;
    const std::string_view version = versionText();
    const auto* layout = std::ranges::find_if(
        layouts, [&](const Layout& each) { return version.starts_with(each.version); });
    if (layout == layouts.end())
        return std::nullopt;
    Interpreter python{*layout};
    if (!findInPython(python.codeType, "PyCode_Type")
        || !findInPython(python.thisThread, "PyGILState_GetThisThreadState")
        || !findInPython(python.lineOfFrame, "PyFrame_GetLineNumber")
        || !findInPython(python.lineOfInstruction, "PyCode_Addr2Line")
        || !findInPython(python.lengthOf, "PyUnicode_GetLength")
        || !findInPython(python.characterOf, "PyUnicode_ReadChar"))
        return std::nullopt;
    python.instructionsInCode = fieldOf<std::intptr_t>(python.codeType, sizeInType);
    for (const auto* member = fieldOf<const Member*>(python.codeType, membersInType);
         member && member->name; ++member) {
        if (std::string_view(member->name) == "co_filename")
            python.fileInCode = member->offset;
        if (std::string_view(member->name) == "co_name")
            python.nameInCode = member->offset;
    }
    return python.fileInCode && python.nameInCode ? std::optional(python) : std::nullopt;
}

const std::optional<Interpreter>& interpreter()
{
    static const std::optional<Interpreter> found = findInterpreter();
    return found;
}

std::u32string textOf(const Interpreter& python, const void* string)
{
    constexpr std::intptr_t longest = 4096;
    std::u32string text(std::clamp<std::intptr_t>(python.lengthOf(string), 0, longest), U' ');
    for (std::size_t i = 0; i < text.size(); ++i)
        text[i] = python.characterOf(string, static_cast<std::intptr_t>(i));
    return text;
}

} // namespace

std::span<PythonFrame> capturePythonStack(std::span<PythonFrame> room)
{
    const auto& python = interpreter();
    const void* thread = python ? python->thisThread() : nullptr;
    if (!thread)
        return {};
    const Layout& layout = python->layout;
    const char* frame = fieldOf(thread, layout.frameInThread);
    if (frame && layout.frameInCFrame != none)
        frame = fieldOf(frame, layout.frameInCFrame);
    std::size_t count = 0;
    for (; frame && count < room.size(); frame = fieldOf(frame, layout.previous)) {
        // From 3.14 on, the low bits of a reference are flags.
        const char* code = fieldOf(frame, layout.code);
        code -= reinterpret_cast<std::uintptr_t>(code) % alignof(void*);
        // The interpreter puts frames without code between its own and those of C.
        if (!code || fieldOf(code, typeInObject) != python->codeType)
            continue;
        room[count++] = {code, fieldOf(code, python->fileInCode),
                         layout.instruction == none ? python->lineOfFrame(frame)
                                                    : fieldOf(frame, layout.instruction) - code
                                                          - python->instructionsInCode};
    }
    return room.first(count);
}

PythonPlace placeOf(const PythonFrame& frame)
{
    const Interpreter& python = *interpreter();
    const auto instruction = static_cast<int>(frame.instruction);
    return {textOf(python, frame.file), textOf(python, fieldOf(frame.code, python.nameInCode)),
            python.layout.instruction == none ? instruction
                                              : python.lineOfInstruction(frame.code, instruction)};
}

} // namespace slicewise::watch
