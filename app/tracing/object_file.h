#pragma once

#include "gpu/core/descriptor.h"
#include "gpu/trace/origin.h"

#include <map>
#include <memory>

struct Dwfl;
struct Dwfl_Module;

namespace slicewise::watch {

// A program or a library. It is opened at once, since a build or the program itself may remove it,
// and read only when an address is to be named.
class ObjectFile {
public:
    explicit ObjectFile(std::string path);

    const std::string& path() const { return m_path; }

    // The call that returns to that address, and those into which it was inlined, the innermost
    // first. There is always one, though it may have no line or even no name.
    const std::vector<Place>& placesAt(std::uint64_t returnAddress);

private:
    struct EndSession {
        void operator()(Dwfl* session) const noexcept;
    };

    Dwfl_Module* module();

    std::string m_path;
    Descriptor m_file;
    std::unique_ptr<Dwfl, EndSession> m_session;
    Dwfl_Module* m_module = nullptr;
    std::map<std::uint64_t, std::vector<Place>> m_known;
};

// "ns::scale" for the symbol of "void ns::scale<float>(float*)". Other names stay as they are.
std::string plainName(const std::string& symbol);

} // namespace slicewise::watch
