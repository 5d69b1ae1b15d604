#pragma once

#include "gpu/core/mistake.h"

class QPlainTextEdit;

namespace slicewise {

// The place counts the bytes of the editor's text as UTF-8.
void markMistake(QPlainTextEdit* editor, TextPlace place);

} // namespace slicewise
