// Evolves any input of the command line for 20 generations, and writes its run and its solution:
//
//     any_input deliveries monday.evo monday.csv

#include <cstdio>
#include <evoscope/search.h>
#include <exception>

int main(int count, char** arguments)
try {
    if (count != 4)
        return std::fputs("any_input INPUT RUN.evo SOLUTION\n", stderr), 2;

    auto run = evoscope::api::Run::start(arguments[1], {.settings = {{"generations", "10"}}}, arguments[2]);
    while (run.advance()) {
    }
    run = evoscope::api::Run::resume(arguments[2], {.settings = {{"generations", "20"}, {"target", "none"}}});
    while (run.advance())
        std::fprintf(stderr, "generation %ld: %g\n", run.generation(), run.best());

    auto stored = evoscope::api::Run::load(arguments[2]);
    stored.exportSolution(arguments[3]);
    std::puts(stored.summary().c_str());
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
