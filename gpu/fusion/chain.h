#pragma once

#include "gpu/cuda/launch_budget.h"
#include "gpu/fusion/pass.h"

#include <span>

namespace slicewise::fusion {

// A run of stages as one generated kernel, after another if one of them surveys its planes first.
// It knows the kernels' text and their launches, and needs no CUDA for either. Sizes and the values
// of arguments are no part of the text.
class Chain {
public:
    static constexpr const char* mainKernel = "fused";
    static constexpr const char* surveyKernel = "survey";
    static constexpr std::size_t mostStages = 8;

    // The blocks are of one warp.
    struct Start {
        bool isSurvey;
        int strips;
        int tileRows;
        int planes;
        std::size_t sharedBytes;
        JobBytes job;
    };

    struct Runner {
        std::function<void(Start& start)> start;
        // Turns what the survey has left of so many planes into what the main kernel reads.
        std::function<void(const Stage& surveyed, int planes)> sumUp;
    };

    // Nothing if these stages cannot be one kernel, or are quicker apart.
    static std::optional<Chain> of(std::span<const Stage> stages, const Preparation& how);

    const std::string& text() const { return m_text; }
    bool dependsOnSize() const { return m_dependsOnSize; }
    bool hasSurvey() const { return m_survey.has_value(); }
    std::size_t scratchBytesPerPlane() const { return m_scratchBytesPerPlane; }
    cuda::Effort effortOfPlane() const;

    // Needed once before the first run.
    void uploadTables(TableStore& tables);

    void run(const Launch& whole, const cuda::LaunchBudget& budget, const Runner& runner) const;

private:
    Chain() = default;

    void runPass(const Pass& pass, const Launch& launch, const cuda::LaunchBudget& budget,
                 const Runner& runner) const;

    std::optional<Pass> m_main;
    std::optional<Pass> m_survey;
    std::optional<Stage> m_surveyed;
    std::optional<Source> m_source;
    std::string m_text;
    std::size_t m_scratchBytesPerPlane = 0;
    bool m_readsSlice = false;
    bool m_dependsOnSize = false;
    bool m_usesFloat64 = false;
};

} // namespace slicewise::fusion
