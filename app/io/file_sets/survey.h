#pragma once

#include "app/io/file_sets/folder.h"

namespace slicewise {

struct UnreadFile {
    FileName name;
    std::string problem;
    bool isOfNoFormat = false;
};

// What some files hold, in their order. Those that another of them includes are left out.
struct Survey {
    std::vector<Member> members;
    std::vector<UnreadFile> unread;
};

Survey survey(const std::vector<FileName>& names, const ReadOptions& options,
              const Helpers& helpers);

// Notes as missing the unread files that would belong to the stack, or all if the user has named
// them. A warning names the others that look like images.
void noteUnread(StackInfo& info, const std::vector<UnreadFile>& unread,
                const std::vector<FileName>& joined, bool wereNamed);

// Whether a user would miss the file: a format has recognised it, or its ending is that of an
// image.
bool looksLikeAnImage(const UnreadFile& file);

} // namespace slicewise
