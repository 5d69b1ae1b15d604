#pragma once

#include <QString>

namespace slicewise {

// Call it before QSettings reads the file. If an editor has saved that in another encoding, or its
// keys in another letter case, it is written again as QSettings needs it. Returns a sentence on
// what cannot be used, or nothing.
QString checkSettingsFile(const QString& path);

} // namespace slicewise
