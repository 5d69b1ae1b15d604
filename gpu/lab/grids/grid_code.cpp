#include "gpu/lab/grids/grid_code.h"

namespace slicewise {

std::vector<CodeLine> gridCode(const Strategy& strategy)
{
    const bool isSlab = strategy.arrays == Arrays::InOneSlab;
    const bool isOnce = strategy.allocation == Allocation::Once;
    const bool isPitched = strategy.layout == Layout::Pitched;
    const bool hasTable = strategy.addressing != Addressing::Arguments;
    std::vector<CodeLine> lines;
    std::string indent;
    const auto addIf = [&](bool wanted, std::initializer_list<const char*> texts) {
        for (const char* text : texts) {
            if (wanted)
                lines.push_back({indent + text});
        }
    };
    const auto allocate = [&] {
        addIf(!isSlab, {"for (int i = 0; i < n; ++i)"});
        addIf(!isSlab && isPitched,
              {"  cudaMallocPitch(&g[i].data, &g[i].pitch,", "      g[i].rowBytes, g[i].rows);"});
        addIf(!isSlab && !isPitched,
              {"  cudaMalloc(&g[i].data, g[i].rows *", "      (g[i].pitch = g[i].rowBytes));"});
        addIf(isSlab, {"size_t bytes = 0;", "for (int i = 0; i < n; ++i) {",
                       isPitched ? "  g[i].pitch = (g[i].rowBytes + 511) & ~511;"
                                 : "  g[i].pitch = g[i].rowBytes;",
                       "  bytes += g[i].pitch * g[i].rows;", "}", "cudaMalloc(&g[0].data, bytes);",
                       "for (int i = 1; i < n; ++i)", "  g[i].data = g[i - 1].data",
                       "      + g[i - 1].pitch * g[i - 1].rows;"});
    };
    const auto release = [&] {
        addIf(!isSlab, {"for (int i = 0; i < n; ++i) cudaFree(g[i].data);"});
        addIf(isSlab, {"cudaFree(g[0].data);"});
    };

    addIf(true, {"struct Grid {", "  char* data;", "  size_t pitch, rowBytes, rows;",
                 "  unsigned firstBlock, blocks;", "};",
                 hasTable ? "__global__ void step(const Grid* table, int n);"
                          : "__global__ void step(Grid grid);",
                 "void run(Grid* g, int n, int passes,", "         dim3 block, cudaStream_t s) {"});
    indent = "  ";
    if (isOnce)
        allocate();
    addIf(hasTable,
          {"Grid* table;", "cudaMalloc(&table, n * sizeof(Grid));",
           "cudaMemcpyAsync(table, g, n * sizeof(Grid),", "    cudaMemcpyHostToDevice, s);"});
    addIf(true, {"for (int pass = 0; pass < passes; ++pass) {"});
    indent = "    ";
    if (!isOnce)
        allocate();
    const bool isShared = strategy.addressing == Addressing::TableInOneLaunch;
    addIf(!isShared, {"for (int i = 0; i < n; ++i) // Each grid",
                      hasTable ? "  step<<<g[i].blocks, block, 0, s>>>(table + i, 1);"
                               : "  step<<<g[i].blocks, block, 0, s>>>(g[i]);"});
    addIf(isShared, {"// A block finds its grid by firstBlock.", "const Grid& last = g[n - 1];",
                     "step<<<last.firstBlock + last.blocks,", "    block, 0, s>>>(table, n);"});
    addIf(true, {"cudaStreamSynchronize(s);"});
    if (!isOnce)
        release();
    indent = "  ";
    addIf(true, {"}"});
    addIf(hasTable, {"cudaFree(table);"});
    if (isOnce)
        release();
    lines.push_back({"}"});
    return lines;
}

} // namespace slicewise
