#pragma once

#include "gpu/recipe/step.h"

#include <QWidget>

namespace slicewise {

// A kernel's file, the user's consent to it, and a slider for each parameter in its signature.
class KernelEditor : public QWidget {
    Q_OBJECT

public:
    explicit KernelEditor(Step step);

signals:
    void changed(const slicewise::KernelFile& kernel);
    void allowed(const std::string& path);
    void otherFileWanted();

private:
    Step m_step;
};

} // namespace slicewise
