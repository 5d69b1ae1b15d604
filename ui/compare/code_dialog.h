#pragma once

#include "app/compare/racer.h"

class QWidget;

namespace slicewise {

enum class CodePage { Loops, Kernel };

// The lanes' loops side by side, with the lines that differ marked, and a stencil's kernel.
void showCode(QWidget* parent, const Racer& racer, CodePage first = CodePage::Loops);

} // namespace slicewise
