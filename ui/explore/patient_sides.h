#pragma once

#include "app/io/stack_info.h"
#include "ui/canvas/posture.h"

class QPainter;

namespace slicewise {

// Stands a picture up as radiologists read it: the patient's left at the right, the head or the
// face at the top. Its columns and rows run along these axes of the stack, where 2 is Z. Sections
// swap their axes with the slices, beside which they lie.
Posture postureOf(const StackInfo& stack, int across = 0, int down = 1);

// In widths of a pixel.
double pixelHeightOf(const StackInfo& stack);

// Writes L, R, A, P, S or I at the middle of each side of the box. The letters say where the stored
// picture's columns and rows run.
void drawPatientSides(QPainter& painter, const QRectF& box, const Posture& posture, char across,
                      char down);

} // namespace slicewise
