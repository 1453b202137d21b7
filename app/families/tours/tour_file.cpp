#include "app/families/tours/tour_file.h"

#include "app/families/tours/route_options.h"
#include "app/io/word_reader.h"

#include <fmt/format.h>

namespace evoscope {

std::vector<int> readTour(const std::string& name, std::string_view text, int cities)
{
    WordReader words(name, text);
    while (!words.peek().empty() && !parseReal(words.peek())) {
        const std::string key = lowercase(words.word());
        words.skipColon();
        if (key == "dimension" && parseInteger(words.peek()) != cities)
            words.fail(fmt::format("the tour's DIMENSION is {}, and the problem has {} cities.", inQuotes(words.peek()),
                                   cities));
        else if (key == "name" || key == "comment" || key == "type" || key == "dimension")
            words.restOfLine();
        else if (key != "tour_section")
            words.fail(inQuotes(key) + " is not part of a tour file, which lists city numbers after TOUR_SECTION.");
    }

    std::vector<int> route;
    std::vector<bool> seen(cities);
    const auto isEnd = [](std::string_view word) { return word.empty() || word == "-1" || lowercase(word) == "eof"; };
    while (!isEnd(words.peek())) {
        const int city = words.integer("a city", 1, cities) - 1;
        if (int(route.size()) == cities && city == route.front() && isEnd(words.peek()))
            break; // Some programs write the return to the start.
        if (seen[city])
            words.fail(fmt::format("city {} appears twice.", city + 1));
        seen[city] = true;
        route.push_back(city);
    }
    if (int(route.size()) < cities)
        words.fail(fmt::format("the tour has {} of the {} cities; {} is missing.", route.size(), cities,
                               std::find(seen.begin(), seen.end(), false) - seen.begin() + 1));
    while (!words.peek().empty()) {
        if (!isEnd(words.word()))
            words.fail("there is more after the tour. Give one tour in a file.");
    }
    return route;
}

std::string writeTour(const std::string& name, const TourProblem& problem, const std::vector<int>& route)
{
    requirePassable(problem, route);
    std::string text = fmt::format("NAME : {}\nCOMMENT : Length {}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n",
                                   name.substr(0, name.find_first_of("\r\n")), problem.length(route), route.size());
    for (const int city : route)
        text += std::to_string(city + 1) + '\n';
    return text + "-1\nEOF\n";
}

}
