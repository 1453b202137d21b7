#include "app/families/fleets/fleet_readers.h"
#include "app/families/fleets/vrplib_fields.h"

#include <set>

namespace evoscope {
namespace {

/// Passes over lines of words, and returns those in capitals and without their spaces.
std::string readHeadings(WordReader& words)
{
    std::string headings;
    while (!words.peek().empty() && !parseReal(words.peek())) {
        headings += uppercase(words.word());
        while (!words.atLineEnd())
            headings += uppercase(words.word());
    }
    return headings;
}

Site readCustomer(WordReader& words)
{
    Site site{std::to_string(words.integer("a customer's number", 0, 1'000'000'000))};
    const auto next = [&](const char* what, double least = 0) {
        if (words.atLineEnd())
            words.fail(fmt::format("this line ends before {}.", what));
        return readAmount(words, what, least);
    };
    site.place = {next("XCOORD.", -largestFleetNumber), next("YCOORD.", -largestFleetNumber)};
    site.demand[0] = next("DEMAND");
    site.window = {next("READY TIME"), next("DUE DATE")};
    site.service = next("SERVICE TIME");
    if (!words.atLineEnd())
        words.fail("a customer's line must hold seven numbers, and this has more.");
    if (site.window.closes < site.window.opens)
        words.fail("DUE DATE is before READY TIME.");
    return site;
}

}

FleetProblem readSolomon(const Reading& reading)
{
    const std::string text = reading.input.text();
    WordReader words(reading.input.name, text);
    if (uppercase(words.peek()) != "VEHICLE") { // The instance's name, which may be a number.
        words.word();
        words.restOfLine();
    }
    if (!readHeadings(words).ends_with("NUMBERCAPACITY"))
        words.fail("a file in Solomon's format must give NUMBER and CAPACITY here, under those headings.");
    const int vehicles = words.integer("NUMBER", 1, mostVehicles);
    const double capacity = readAmount(words, "CAPACITY");
    if (!readHeadings(words).ends_with("CUSTNO.XCOORD.YCOORD.DEMANDREADYTIMEDUEDATESERVICETIME"))
        words.fail("the columns must be CUST NO., XCOORD., YCOORD., DEMAND, READY TIME, DUE DATE and SERVICE TIME.");

    FleetProblem problem{.rounding = {LegRounding::Mode::Down, 10}};
    std::set<std::string> names;
    while (!words.peek().empty()) {
        Site& site = problem.sites.emplace_back(readCustomer(words));
        site.isDepot = problem.size() == 1;
        if (site.isDepot && site.demand[0] + site.service > 0)
            words.fail("the first line is the depot, which can have neither a demand nor a service time.");
        if (!names.insert(site.name).second)
            words.fail("customer " + site.name + " appears twice.");
        if (problem.size() > mostStops + 1)
            words.fail(fmt::format("there may be at most {} customers.", mostStops));
    }
    if (problem.size() < 2)
        words.fail("the file must list a depot and at least one customer.");
    problem.addVehicles({.capacity = {capacity, INFINITY, INFINITY}, .end = 0, .shift = problem.sites[0].window},
                        vehicles);
    return problem;
}

}
