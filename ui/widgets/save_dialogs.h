#pragma once

#include <QString>
#include <functional>
#include <string>

class QFileDialog;
class QWidget;

namespace slicewise {

// None of these blocks the window, and each deletes itself.
QFileDialog* makeDialog(QWidget* parent, const QString& title, const QString& start,
                        const QString& filter = {});
QFileDialog* makeSaveDialog(QWidget* parent, const QString& title, const QString& name,
                            const QString& filter = {});

// A file's name in the question is text, whatever markup it holds. Cancel is the default answer.
void askBefore(QWidget* parent, const QString& question, const QString& action,
               const std::function<void()>& proceed);

// It asks first if the file exists, or if an export is queued that will write it.
void saveOrAsk(QWidget* parent, const QString& path, bool isQueued,
               const std::function<void(bool replaces)>& save);

// The path gets the ending of the suggested name. save() may replace what is there.
void askWhereToSave(QWidget* parent, const QString& filter, const QString& name,
                    const std::function<void(const std::string&)>& save);

} // namespace slicewise
