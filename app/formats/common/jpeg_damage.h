#pragma once

#include <string>

namespace slicewise {

// Whether this warning of libjpeg's means that it has made up pixels. Spare bytes do not.
bool meansJpegDamage(std::string_view warning);

// Qt only logs such warnings. While this lives, it takes those of its own thread.
class JpegDamageWatch {
public:
    JpegDamageWatch();
    ~JpegDamageWatch();
    JpegDamageWatch(const JpegDamageWatch&) = delete;
    JpegDamageWatch& operator=(const JpegDamageWatch&) = delete;

    const std::string& damage() const { return m_damage; } // Empty if there was none.

private:
    std::string m_damage;
};

} // namespace slicewise
