#pragma once

#include <QByteArray>

namespace slicewise {

// The text of a file that an editor may have saved with a byte-order mark, or as UTF-16 or UTF-32,
// as UTF-8 without a mark. The usual first character tells those apart if there is no mark.
QByteArray asUtf8(const QByteArray& saved, char16_t usualStart);

} // namespace slicewise
