#include "app/formats/format.h"

namespace slicewise {

#define FORMAT(name) Format name##Format();
#include "app/formats/list.inc"
#undef FORMAT

const std::vector<Format>& allFormats()
{
    static const std::vector<Format> formats{
#define FORMAT(name) name##Format(),
#include "app/formats/list.inc"
#undef FORMAT
    };
    return formats;
}

} // namespace slicewise
