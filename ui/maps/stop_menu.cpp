#include "ui/maps/stop_menu.h"

#include "gpu/core/text.h"
#include "gpu/fleets/fleet_problem.h"
#include "ui/labels.h"
#include "ui/maps/stop_list_view.h"
#include "ui/panels/dialogs.h"

#include <QFormLayout>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QMenu>

namespace evoscope {
namespace {

QString menuText(const std::string& name)
{
    return shortened(QString::fromStdString(name).simplified(), 32).replace("&", "&&");
}

/// Has a field for each column of the user's table.
void askForStop(QWidget* parent, const std::vector<std::string>& header, const TableColumns& columns,
                const QStringList& initial, const std::function<void(const QJsonArray&)>& add)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Add a Stop");
    dialog->setMinimumWidth(420);
    QVBoxLayout* column =
        columnUnder("The stop joins this run's copy of the table, and your file stays as it is.", *dialog);
    auto* form = new QFormLayout;
    column->addLayout(form);
    QList<QLineEdit*> fields;
    for (int index = 0; index < initial.size(); ++index) {
        fields.append(new QLineEdit(initial[index]));
        fields.back()->setAccessibleName(shortened(QString::fromStdString(header[index]).simplified(), 30));
        form->addRow(plainLabel(fields.back()->accessibleName()), fields.back());
    }
    column->addWidget(DialogButtons(*dialog, "&Add and Plan Again").box);
    QLineEdit* const first = fields.value(columns.name, fields.front());
    first->setFocus();
    first->selectAll();
    openDialog(dialog, [fields, add] {
        QJsonArray cells;
        for (const QLineEdit* field : fields)
            cells.append(field->text());
        add(cells);
    });
}

void offerNewStop(QMenu& menu, const Itinerary& itinerary, const Settings& settings, Point place,
                  const SettingsUse& use)
{
    const TableColumns columns = itinerary.columns;
    if (!settings.contains("added") || itinerary.records.empty() ||
        std::max(columns.across, columns.up) >= columns.written || columns.written > 24)
        return;
    const bool hasComma =
        (itinerary.records[1][columns.across] + itinerary.records[1][columns.up]).find(',') != std::string::npos;
    const auto coordinate = [&](double value) {
        return QString::number(value, 'f', itinerary.isGeographic ? 5 : 2).replace('.', hasComma ? ',' : '.');
    };
    QStringList initial(columns.written);
    initial[columns.across] = coordinate(place.x);
    initial[columns.up] = coordinate(place.y);
    if (columns.name >= 0 && columns.name < columns.written)
        initial[columns.name] = QString("Stop %1").arg(itinerary.names.size() + 1);
    for (int column = 0; column < columns.written; ++column) {
        if (std::ranges::count(itinerary.measures, itinerary.records.front()[column]) > 0)
            initial[column] = "0";
    }
    menu.addAction("Add a Stop Here…", [=, header = itinerary.records.front(), parent = menu.parentWidget()] {
        askForStop(parent, header, columns, initial, [=](const QJsonArray& cells) {
            QJsonArray rows = QJsonDocument::fromJson(QByteArray::fromStdString(settings.at("added"))).array();
            rows.append(cells);
            use({{"added", QJsonDocument(rows).toJson(QJsonDocument::Compact).toStdString()}});
        });
    });
}

/// Its name if that is unique and fits into a setting, and otherwise its number.
std::string referenceTo(const Itinerary& itinerary, int stop)
{
    const std::string& name = itinerary.names[stop];
    const bool isPlain = name.find_first_of(";:#\n") == std::string::npos && lowercase(name) != "none" &&
                         std::ranges::count(itinerary.names, name) == 1;
    return isPlain ? name : "#" + std::to_string(itinerary.columns.numberOf(stop));
}

void offerPins(QMenu& menu, const FleetProblem& fleet, const Itinerary& itinerary, int stop, const SettingsUse& use)
{
    const auto pin = [&fleet, &itinerary, stop](std::optional<int> vehicle) {
        std::vector<std::string> pins;
        for (int site = 0; site < fleet.size(); ++site) {
            if (const std::optional<int> own = site == stop ? vehicle : fleet.sites[site].vehicle)
                pins.push_back(referenceTo(itinerary, site) + ": #" + std::to_string(*own + 1));
        }
        return Settings{{"pins", joined(pins, "; ")}};
    };
    QMenu* vehicles = menu.addMenu("Pin to");
    for (int vehicle = 0; vehicle < std::min<i64>(std::ssize(fleet.vehicles), 60); ++vehicle) {
        QAction* action = vehicles->addAction(menuText(fleet.nameOfVehicle(vehicle)),
                                              [use, settings = pin(vehicle)] { use(settings); });
        action->setCheckable(true);
        action->setChecked(fleet.sites[stop].vehicle == vehicle);
    }
    if (fleet.sites[stop].vehicle)
        menu.addAction("Unpin", [use, settings = pin({})] { use(settings); });
}

}

void fillStopMenu(QMenu& menu, const Scene& scene, const Pointed& pointed, const SettingsUse& use)
{
    const Settings& settings = scene.run->settings;
    if (!scene.snapshot() || !settings.contains("start"))
        return;
    const Itinerary itinerary = shownItinerary(scene);
    if (pointed.stop) {
        const std::string stop = referenceTo(itinerary, *pointed.stop);
        const std::string name = menuText(itinerary.names[*pointed.stop]).toStdString();
        const bool isStart = !itinerary.trips.empty() && itinerary.trips.front().calls.front().stop == pointed.stop &&
                             !settings.at("start").empty();
        menu.addAction(QString::fromStdString("Start at " + name), [=] { use({{"start", stop}}); })
            ->setEnabled(!isStart);
        menu.addAction(QString::fromStdString("End at " + name),
                       [=] { use({{"end", isStart ? "" : stop}, {"path", isStart ? "closed" : "open"}}); });
        if (const Problem& problem = scene.run->problem;
            problem.is<FleetProblem>() && !problem.as<FleetProblem>().sites[*pointed.stop].isDepot)
            offerPins(menu, problem.as<FleetProblem>(), itinerary, *pointed.stop, use);
    }
    if (!settings.at("end").empty() || settings.at("path") == "open")
        menu.addAction("Return to the Start", [=] { use({{"end", ""}, {"path", "closed"}}); });
    if (pointed.place)
        offerNewStop(menu, itinerary, settings, pointed.stop ? itinerary.places[*pointed.stop] : *pointed.place, use);
}

}
