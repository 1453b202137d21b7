#pragma once

#include "gpu/core/archive.h"
#include "gpu/core/criteria.h"
#include "gpu/core/parameters.h"

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace evoscope {

struct Family;

/// What a problem's scores mean.
struct Objective {
    bool maximizes = false;
    std::string title;
    std::string unit;
    std::optional<double> goal; ///< The known optimum, or the mark that solves the problem.
    std::string goalTitle;
    bool isSolvable = false;       ///< A run can tell by itself that it is done.
    bool isTested = false;         ///< The champion's score comes from tests, and the population's from training.
    bool spansMagnitudes = false;  ///< Scores fall by orders of magnitude, and so are plotted on a logarithmic scale.
    std::optional<double> asGiven; ///< The score of keeping to the order of the user's file.
};

/// Computes something for a view from the problem's own code, such as a network's episode. Only the family knows what
/// the two archives hold. An empty answer means that the code has failed.
using Answerer = std::function<Archive(const Archive& question)>;

/// What is being solved. Code outside its family's folders needs only what is declared here.
struct Problem {
    std::string name;
    const Family* family = nullptr;
    std::any data; ///< A shared pointer to the family's own description.
    Objective objective;
    Criteria criteria;

    std::string algorithm;                    ///< Its default, if that is not the family's first.
    std::map<std::string, Settings> defaults; ///< By algorithm, where they differ from the algorithm's own.
    int longestEpisode = 0;                   ///< In steps; 0 if it is not played in episodes.
    bool needsCpu = false;
    bool isCompiledLate = false; ///< As its evolution is created. That is no part of a run's time.

    // Each of these may be empty.
    Answerer answer;
    /// No solution scores less. The callback hears of each better bound; after a stop, the result is the best so far.
    std::function<std::optional<double>(const std::stop_token&, const std::function<void(double)>&)> lowerBound;

    template <class Data>
    bool is() const
    {
        return data.type() == typeid(std::shared_ptr<const Data>);
    }

    template <class Data>
    std::shared_ptr<const Data> share() const
    {
        return std::any_cast<std::shared_ptr<const Data>>(data);
    }

    template <class Data>
    const Data& as() const
    {
        return *std::any_cast<const std::shared_ptr<const Data>&>(data);
    }
};

/// The most, as a share, by which `score` exceeds the optimum. Empty unless the bound is positive or is met.
inline std::optional<double> gapAtMost(double score, std::optional<double> bound)
{
    if (bound == score)
        return 0;
    return bound > 0 && std::isfinite(score) ? std::optional(score / *bound - 1) : std::nullopt;
}

}
