// The shortest round trip through a grid of 10 by 10 cities, which is 100 long. It uses the GPU if there is one.

#include <cstdio>
#include <evoscope/search.h>

int main()
{
    std::vector<evoscope::Search::City> cities;
    for (int x = 0; x < 10; ++x) {
        for (int y = 0; y < 10; ++y)
            cities.push_back({double(x), double(y)});
    }

    auto search = evoscope::Search::ofTour(cities, {.settings = {{"seed", "7"}}});
    while (search.advance())
        std::printf("generation %ld: %g\n", search.generation(), search.best());
    for (const int city : search.route())
        std::printf("%d ", city);
    std::printf("\nlength %g\n", search.best());
}
