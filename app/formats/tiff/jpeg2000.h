#pragma once

#include "app/io/input_file.h"

namespace slicewise {

bool isJpeg2000Compression(int compression);

// Decodes one tile or strip into the plane. It may hold fewer rows or columns, down to `least`.
// Samples that are YCbCr become RGB, unless the stream's own colour transform has seen to that.
// The file fails if the stream is damaged.
void decodeJpeg2000(std::string_view coded, const Plane& tile, const Shape& least, bool isYCbCr,
                    const InputFile& file);

} // namespace slicewise
