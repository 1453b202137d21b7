#include "app/session/examples.h"

namespace evoscope {

const std::vector<Example>& examples()
{
    static const std::vector<Example> all{
        {{"Round the world", "The shortest way through the cities of the time zones.", Illustration::Globe},
         {.input = "world"},
         5},
        {{"Untangle a tour", "The textbook genetic algorithm, with no local search.", Illustration::Tangle},
         {.input = "random:50",
          .algorithm = "ga",
          .settings = {{"local_search", "false"},
                       {"population", "400"},
                       {"tournament", "4"},
                       {"crossover_rate", "0.6"},
                       {"inversion_rate", "0.4"},
                       {"patience", "100"}}},
         20},
        {{"Two thousand cities", "A population argues its way to a near-perfect tour.", Illustration::Maze},
         {.input = "random:2000"},
         20},
        {{"Exclusive or", "NEAT has to invent a hidden neuron to solve it.", Illustration::Network},
         {.input = "xor", .settings = {{"population", "150"}}},
         2},
        {{"Balance a pole", "A small population learns to keep it upright.", Illustration::Pole},
         {.input = "cartpole", .settings = {{"population", "30"}}},
         1},
        {{"Two poles at once", "The classic hard test for NEAT: 100,000 steps.", Illustration::TwoPoles},
         {.input = "double-pole"},
         5},
        {{"Swing it up", "An evolution strategy trains a dense network.", Illustration::Pendulum},
         {.input = "pendulum", .algorithm = "es"},
         20},
        {{"Out of the valley", "CMA-ES finds that the way up begins backwards.", Illustration::Hill},
         {.input = "mountain-car-continuous",
          .algorithm = "cmaes",
          .stop = {{"generations", "60"}, {"target", "none"}}},
         5},
    };
    return all;
}

double paceFor(const std::string& input)
{
    const auto found =
        std::ranges::find(examples(), input, [](const Example& example) { return example.request.input; });
    return found == examples().end() ? 0 : found->pace;
}

}
