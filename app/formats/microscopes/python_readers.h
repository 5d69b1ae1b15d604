#pragma once

#include "app/io/helper/helper_pool.h"
#include "app/io/input_file.h"

#include <QJsonObject>

namespace slicewise {

// The one helper process in which the Python readers run. It lasts while anyone holds it, and is
// started again after a reader has crashed.
class PythonReaders {
public:
    struct Answer {
        QJsonObject json;
        std::string bytes;
    };

    static std::shared_ptr<PythonReaders> shared();

    // See python/slicewise_readers.py for the requests. The file fails with any error.
    Answer ask(const QJsonObject& request, const InputFile& file, const std::string& library);

private:
    PythonReaders();

    std::mutex m_mutex;
    HelperPool m_helper;
};

} // namespace slicewise
