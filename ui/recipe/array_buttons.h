#pragma once

#include "gpu/recipe/recipe.h"

#include <QWidget>

namespace slicewise {

// A button for each array that a step reads, which shows its file and asks for another.
class ArrayButtons : public QWidget {
    Q_OBJECT

public:
    ArrayButtons();

    void showArrays(const std::vector<std::string>& names, const Recipe& recipe);

signals:
    void fileWanted(const std::string& name);

private:
    std::vector<std::pair<std::string, std::string>> m_shown; // Names and files.
};

} // namespace slicewise
