#pragma once

// What a format tells the rest of the program about itself. list.inc names all formats.

#include "app/io/input.h"
#include "app/io/input_file.h"
#include "app/io/plane_writer.h"

#include <string_view>

namespace slicewise {

// A file that is being recognised or opened.
struct Opening {
    Opening(FilePointer opened, ReadOptions readOptions);

    FilePointer file;
    std::string start; // The file's first 1,024 bytes, or all of a shorter file.
    ReadOptions options;
};

enum class Match {
    No,
    Perhaps, // If the reader then fails, the file only looked like one of this format.
    Yes,
};

// When a format is tried. Within one turn, the order is that of the list.
enum class Turn {
    First, // The format's files may also bear the mark of another format.
    Usual,
    Last, // The format's mark is short, or it has none.
};

struct Format {
    std::string name;                      // Names the format to a helper process.
    std::string title = {};                // Names it in messages, which omit it if empty.
    std::vector<std::string> endings = {}; // In lower case. They never decide how a file is read.
    std::string mimeType = {};             // As resources/desktop/slicewise.desktop lists it.
    bool mayBeGzipped = false;             // The reader takes all bytes through Opening::file.
    Turn turn = Turn::Usual;
    // A folder that holds one of these files is one input, and is opened by the first of them.
    std::vector<std::string> folderMarks = {};
    // Runs in the program itself, so it must not use a library that may crash.
    Match (*recognise)(const Opening&) = nullptr;
    // Opens a file that was recognised. Throws InputError if the file is broken.
    NewSource (*read)(const Opening&) = nullptr;
    // The reader's library, if that may abort or loop. Reading then runs in helper processes.
    std::string fragileLibrary = {};
    std::vector<Writer> writers = {};
    // What a writer runs in a helper process, by calling a HelperPool of this format's name.
    std::string (*writerHelper)(const std::string& request) = nullptr;

    // The endings, and each with ".gz" if the format may be gzipped.
    std::vector<std::string> allEndings() const;
};

const std::vector<Format>& allFormats();

// Null if no format has the name.
const Format* formatNamed(std::string_view name);

// "a, b or c"
std::string alternativesText(std::vector<std::string> words);

inline Match matchIf(bool isOfFormat)
{
    return isOfFormat ? Match::Yes : Match::No;
}

} // namespace slicewise
