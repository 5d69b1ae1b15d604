// The one list of formats. Opening, saving, dialogs, messages and folders all go by it.

#include "app/formats/dicom/dicom_format.h"
#include "app/formats/hdf5/hdf5_format.h"
#include "app/formats/mat/mat_format.h"
#include "app/formats/mrc/mrc_format.h"
#include "app/formats/nifti/nifti_format.h"
#include "app/formats/npy/npy_format.h"
#include "app/formats/pictures/picture_formats.h"
#include "app/formats/raw/raw_format.h"
#include "app/formats/tiff/tiff_format.h"

namespace slicewise {

const std::vector<Format>& allFormats()
{
    // clang-format off
    static const std::vector<Format> formats{
        rawFormat(),
        tiffFormat(),
        pngFormat(),
        jpegFormat(),
        bmpFormat(),
        npyFormat(),
        matFormat(),
        hdf5Format(),
        dicomFormat(),
        omeCompanionFormat(),
        niftiFormat(),
        mrcFormat(),
        matVersion4Format(),
    };
    // clang-format on
    return formats;
}

} // namespace slicewise
