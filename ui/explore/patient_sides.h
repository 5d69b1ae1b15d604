#pragma once

#include "app/io/stack_info.h"
#include "ui/canvas/posture.h"

class QPainter;

namespace slicewise {

// Stands a picture up as radiologists read it: the patient's left at the right, the head or the
// face at the top. Its columns and rows run along these axes of the stack, where 2 is Z.
Posture postureOf(const StackInfo& stack, int across = 0, int down = 1);

// "Axial" for the plane that one crosses on the way to S or I.
QString nameOfPlaneAcross(char side);

// The sides at the right and at the bottom of a picture whose stored columns and rows run to these.
std::array<char, 2> sidesOnScreen(const Posture& posture, char across, char down);

// In widths of a pixel.
double pixelHeightOf(const StackInfo& stack);

// Writes L, R, A, P, S or I at the middle of each side of the picture. The letters say where the
// stored picture's columns and rows run.
void drawPatientSides(QPainter& painter, const QRectF& picture, const Posture& posture, char across,
                      char down);

} // namespace slicewise
