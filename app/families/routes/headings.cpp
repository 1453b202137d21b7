#include "app/families/routes/headings.h"

#include "app/io/pattern.h"
#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {
namespace {

bool isListed(std::string_view word, std::string_view list)
{
    return std::ranges::count(split(list, ' '), word) > 0;
}

}

ColumnHeading::ColumnHeading(std::string_view heading)
{
    static const Pattern bracketed(R"([(\[]\s*([^()\[\]]{1,12}?)\s*[)\]])");
    static const Pattern word(R"([A-Z]+(?![a-z])\d*|[A-Z]?[a-z\x80-\xff]+\d*)");
    const std::string text = replaced(replaced(std::string(heading.substr(0, 100)), "（", "("), "）", ")");
    if (const auto match = bracketed.find(text))
        unit = (*match)[1];
    word.forEach(bracketed.replace(text, " "),
                 [&](const Pattern::Match& match) { words.push_back(lowercase(match[0])); });
    if (words.size() > 1 &&
        isListed(words.back(), "kg t lb lbs m3 l s sec seconds min mins minutes h hours mm cm m km um mil inch")) {
        unit = words.back();
        words.pop_back();
        if (words.size() > 1 && words.back() == "in")
            words.pop_back();
    }
}

bool ColumnHeading::is(std::string_view phrases) const
{
    return isListed(joined(words, ""), phrases);
}

bool ColumnHeading::has(std::string_view wanted) const
{
    return std::ranges::any_of(words, [&](const std::string& word) { return isListed(word, wanted); });
}

OrderRole orderRoleOf(std::string_view heading)
{
    using enum OrderRole;
    const ColumnHeading own(heading);
    const bool isOfTime = own.has("window tw time delivery deliver shift slot");
    if (own.has("earliest") ||
        own.is("ready from open opens opening openingtime start notbefore after von ab schichtbeginn") ||
        (isOfTime && own.has("start from open opens begin early ready after")))
        return Earliest;
    if (own.has("latest deadline") ||
        own.is("due duedate to until close closes closing closingtime end notafter before by bis schichtende") ||
        (isOfTime && own.has("end to until close closes late due by before")))
        return Latest;
    if (own.has("window timewindow timeslot slot zeitfenster lieferfenster lieferzeit öffnungszeiten Öffnungszeiten "
                "créneau horario appointment") ||
        own.is("tw hours openinghours deliverytime deliveryhours workinghours working opening shift schicht"))
        return Window;
    if (own.has("dwell unloading unload standzeit") || own.is("service servicetime serviceduration duration stoptime "
                                                              "stopduration timeonsite timeatstop servicezeit dauer"))
        return Service;
    if (own.has("prize profit reward penalty"))
        return Prize;
    if (own.has("weight gewicht mass poids peso kg"))
        return Weight;
    if (own.has("volume volumen cbm m3"))
        return Volume;
    if (own.has("pallets pallet paletten"))
        return Pallets;
    return own.has("demand quantity qty parcels packages boxes crates menge bedarf") || own.is("load units items")
               ? Demand
               : None;
}

std::vector<int> columnsWithRoles(const Table& table, OrderRole first, OrderRole last)
{
    std::vector<int> columns;
    for (int column = 0; column < int(table.header().size()); ++column) {
        if (const OrderRole role = orderRoleOf(table.header()[column]); role >= first && role <= last)
            columns.push_back(column);
    }
    return columns;
}

}
