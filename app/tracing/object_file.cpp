#include "app/tracing/object_file.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>

#include <filesystem>
#include <span>

namespace slicewise::watch {
namespace {

template <class Value>
using FromMalloc = std::unique_ptr<Value, decltype(&std::free)>;

std::string orEmpty(const char* text)
{
    return text ? text : "";
}

std::string wholePath(Dwarf_Die* unit, const char* file)
{
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return file ? (std::filesystem::path(orEmpty(folder)) / file).lexically_normal().string() : "";
}

Place callerOf(Dwarf_Die* unit, Dwarf_Die* inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files* files = nullptr;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0
        || dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0
        || dwarf_getsrcfiles(unit, &files, nullptr) != 0)
        return {};
    return {
        wholePath(unit, dwarf_filesrc(files, file, nullptr, nullptr)), static_cast<int>(line), {}};
}

std::vector<Place> placesIn(Dwarf_Die* unit, Dwarf_Addr address)
{
    Dwarf_Line* line = dwarf_getsrc_die(unit, address);
    int number = 0;
    if (!line || dwarf_lineno(line, &number) != 0)
        return {};
    std::vector<Place> places{{wholePath(unit, dwarf_linesrc(line, nullptr, nullptr)), number, {}}};

    // The first list goes on into the inlined function's own definition, and the second outwards.
    Dwarf_Die* found = nullptr;
    if (dwarf_getscopes(unit, address, &found) <= 0)
        return places;
    const FromMalloc<Dwarf_Die> innermost(found, std::free);
    const int count = dwarf_getscopes_die(innermost.get(), &found);
    if (count <= 0)
        return places;
    const FromMalloc<Dwarf_Die> scopes(found, std::free);
    for (Dwarf_Die& scope : std::span(scopes.get(), count)) {
        const int tag = dwarf_tag(&scope);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            places.back().function = orEmpty(dwarf_diename(&scope));
        if (tag == DW_TAG_subprogram)
            break;
        if (tag == DW_TAG_inlined_subroutine)
            places.push_back(callerOf(unit, &scope));
    }
    return places;
}

} // namespace

void ObjectFile::EndSession::operator()(Dwfl* session) const noexcept
{
    dwfl_end(session);
}

ObjectFile::ObjectFile(std::string path)
    : m_path(std::move(path)), m_file(open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
}

Dwfl_Module* ObjectFile::module()
{
    // libdw's usual search would ask servers on the network for debug information.
    static const Dwfl_Callbacks onlyLocalFiles{dwfl_build_id_find_elf, dwfl_build_id_find_debuginfo,
                                               dwfl_offline_section_address, nullptr};
    if (m_session || !m_file.isOpen())
        return m_module;
    m_session.reset(dwfl_begin(&onlyLocalFiles));
    m_module = dwfl_report_elf(m_session.get(), "", m_path.c_str(), m_file.get(), 0, true);
    if (m_module)
        m_file.release(); // The session closes it.
    dwfl_report_end(m_session.get(), nullptr, nullptr);
    return m_module;
}

const std::vector<Place>& ObjectFile::placesAt(std::uint64_t returnAddress)
{
    std::vector<Place>& places = m_known[returnAddress];
    if (!places.empty())
        return places;
    const Dwarf_Addr address = returnAddress - 1;
    Dwfl_Module* code = module();
    // Units are tried in turn, since Clang writes no table of their addresses.
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr;
         places.empty() && (unit = dwfl_module_nextcu(code, unit, &bias));) {
        if (dwarf_haspc(unit, address - bias) == 1)
            places = placesIn(unit, address - bias);
    }
    places.resize(std::max<std::size_t>(places.size(), 1));
    if (std::string& function = places.back().function; function.empty() && code)
        function = plainName(orEmpty(dwfl_module_addrname(code, address)));
    return places;
}

std::string plainName(const std::string& symbol)
{
    const FromMalloc<char> demangled(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                                 : nullptr,
        std::free);
    if (!demangled)
        return symbol;
    std::string name;
    int depth = 0;
    for (const char letter : std::string_view(demangled.get())) {
        depth += letter == '<' || letter == '(' || letter == '[' || letter == '{';
        if (depth == 0)
            name += letter;
        depth -= depth > 0 && (letter == '>' || letter == ')' || letter == ']' || letter == '}');
    }
    // What is left round the name is a return type, "const", and the mark of an unnamed namespace.
    name.erase(std::min(name.find(" const"), name.find_last_not_of(' ') + 1));
    name.erase(0, name.rfind(' ') + 1);
    return name.erase(0, name.find_first_not_of(':'));
}

} // namespace slicewise::watch
