// Reads the slices, prints the digest of their results, and times the loop.

#include "loop.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <list>

namespace {

using Clock = std::chrono::steady_clock;

double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// A file holds runs of packed planes. Each starts with its width, height, samples, count and type,
// as 32-bit integers.
class DataFolder {
public:
    explicit DataFolder(std::string path) : m_path(std::move(path)) { }

    Stack readStack()
    {
        Stack stack;
        const int* indices = static_cast<const int*>(read("indices.bin").at(0).data);
        const std::vector<Planes> streamed
        {@STREAMED_FILES@};
        int first = 0;
        for (const Planes& run : read("slices.bin")) {
            stack.runs.push_back({{run}, indices + first});
            for (const Planes& array : streamed)
                stack.runs.back().inputs.push_back(part(array, first, run.count));
            first += run.count;
        }
        stack.constants = {@CONSTANT_FILES@};
        return stack;
    }

private:
    std::vector<Planes> read(const std::string& name)
    {
        std::ifstream file(m_path + "/" + name, std::ios::binary);
        std::vector<Planes> runs;
        bool isWhole = true;
        for (int32_t head[5]; isWhole && file.read(reinterpret_cast<char*>(head), sizeof(head));) {
            isWhole = *std::min_element(head, head + 4) > 0 && head[4] >= 0
                      && head[4] <= SLICEWISE_FLOAT64;
            if (!isWhole)
                break;
            const Planes run = packed(
                {nullptr, 0, 0, head[0], head[1], head[2], head[3], head[4], SLICEWISE_HOST});
            std::vector<char>& bytes = m_pixels.emplace_back(bytesOf(run));
            isWhole = bool(file.read(bytes.data(), std::streamsize(bytes.size())));
            runs.push_back(at(run, bytes.data()));
        }
        if (!isWhole || runs.empty())
            throw std::runtime_error("Could not read " + m_path + "/" + name + ".");
        return runs;
    }

    std::string m_path;
    std::list<std::vector<char>> m_pixels;
};

// Hashes the results as a race does: slice by slice, each with its levels.
std::string digestOfOnePass(Loop& loop)
{
    slicewise_digest* digest = nullptr;
    CHECK(slicewise_digest_create(&digest));
    const std::unique_ptr<slicewise_digest, void (*)(slicewise_digest*)> owner(
        digest, slicewise_digest_destroy);
    std::vector<char> bytes;
    loop.pass([&](const std::vector<Planes>& results, cudaStream_t stream) {
        for (int i = 0; i < results[0].count; ++i) {
            for (const Planes& level : results) {
                Planes onHost = packed(part(level, i, 1));
                bytes.resize(bytesOf(onHost));
                onHost.data = bytes.data();
                onHost.place = SLICEWISE_HOST;
                copyAsync(onHost, part(level, i, 1), cudaMemcpyDeviceToHost, stream);
                CHECK(cudaStreamSynchronize(stream));
                CHECK(slicewise_digest_add(digest, &onHost));
            }
        }
    });
    char text[33];
    CHECK(slicewise_digest_text(digest, text));
    return text;
}

// The passes before these have loaded the kernels.
void timePasses(Loop& loop)
{
    std::vector<double> times;
    for (const auto start = Clock::now(); times.size() < 11 || millisecondsSince(start) < 500;) {
        const auto before = Clock::now();
        loop.pass({});
        times.push_back(millisecondsSince(before));
    }
    std::sort(times.begin(), times.end());
    std::printf("pass: %.4g ms, the median of %zu\n", times[times.size() / 2], times.size());
}

} // namespace

int main(int count, char** words)
{
    try {
        DataFolder folder(count > 1 ? words[1] : DATA_FOLDER);
        const Stack stack = folder.readStack();
        Recipe recipe;
        recipe.loadConstants(stack.constants);
        const std::unique_ptr<Loop> loop = makeLoop(recipe, stack);
        loop->load(stack);

        std::printf("strategy: @STRATEGY@\ndigest: %s\n", digestOfOnePass(*loop).c_str());
        loop->pass({});
        timePasses(*loop);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
