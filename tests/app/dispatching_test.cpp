#include "gpu/fleets/family.h"
#include "tests/app/window_driver.h"
#include "tests/ui/drawn.h"
#include "ui/maps/coastlines.h"

#include <QCompleter>
#include <QContextMenuEvent>
#include <QMenu>

namespace evoscope {

/// A dispatcher's work in the real window.
class DispatchingTest : public WindowDriver {
    Q_OBJECT

    inline static const std::string stops =
        "name,x,y,weight\nDepot Tempelhof,0,0,0\nMill,40,0,1\nFarm,40,30,1\nInn,0,30,1\n";

    bool finishesWith(const std::string& key, const std::string& value) const
    {
        return comes([&] {
                   return window().scene().run && run().settings.contains(key) && run().settings.at(key) == value;
               }) &&
               reaches(State::Finished);
    }

    /// Opens the menu of the stage's target with that number, and chooses an entry, through any submenu.
    void chooseOnMap(int target, const QString& entry) const
    {
        ViewWidget& view = window().cards().stage().view();
        for (int step = 0; step <= target; ++step) {
            view.repaint();
            QTest::keyClick(&view, Qt::Key_Down);
        }
        QContextMenuEvent request(QContextMenuEvent::Keyboard, {}, {});
        QApplication::sendEvent(&view, &request);
        QMenu* menu = view.findChild<QMenu*>();
        QVERIFY(menu);
        const QList<QAction*> actions = menu->findChildren<QAction*>();
        const auto action = std::ranges::find(actions, entry, &QAction::text);
        QVERIFY2(action != actions.end(), qPrintable(entry));
        menu->close();
        (*action)->trigger();
    }

private Q_SLOTS:
    void init() { launch(); }
    void cleanup() { quit(); }

    void anEndChosenOnTheMapOpensThePath()
    {
        m_controller->start({.input = scratchFile("stops.csv", stops)}, 0);
        QVERIFY(reaches(State::Finished));
        QCompleter* completer = window().sidePanel().findChildren<QLineEdit*>("start").back()->completer();
        completer->setCompletionPrefix("tempel");
        QCOMPARE(completer->currentCompletion(), "Depot Tempelhof");
        chooseOnMap(2, "End at Farm");
        QVERIFY(finishesWith("end", "Farm"));
        QCOMPARE(window().scene().snapshot()->best, 100);
    }

    void aStopIsAddedWithItsNameAndCoordinates()
    {
        m_controller->start({.input = scratchFile("stops.csv", stops)}, 0);
        QVERIFY(reaches(State::Finished));
        answer([](QWidget& dialog) {
            const QList<QLineEdit*> fields = dialog.findChildren<QLineEdit*>();
            fields[1]->setText("20");
            fields[2]->setText("45");
            enter(fields[0], "Hut");
        });
        chooseOnMap(0, "Add a Stop Here…");
        QVERIFY(finishesWith("added", R"([["Hut","20","45",""]])"));
        QCOMPARE(window().scene().snapshot()->best, 150);
    }

    void aTourBecomesAFleetWithAPinnedStop()
    {
        m_controller->start({.input = scratchFile("stops.csv", stops)}, 0);
        QVERIFY(reaches(State::Finished));
        window().commands().allSettings->setChecked(true);
        type("vehicles", "3");
        window().commands().restart->trigger();
        QVERIFY(finishesWith("pins", ""));
        chooseOnMap(0, "Vehicle 3");
        QVERIFY(finishesWith("pins", "Farm: #3"));
        QCOMPARE(window().scene().snapshot()->as<FleetSnapshot>().plan().back().vehicle, 2);
    }

    void badRowsAreOfferedToBeLeftOut()
    {
        answer([](QWidget& dialog) { click(dialog, "&Leave"); });
        m_controller->start({.input = scratchFile("stops.csv", stops + "Lost,,,1\n")}, 0);
        QVERIFY(finishesWith("bad_rows", "skip"));
        QCOMPARE(window().scene().snapshot()->best, 140);
    }

    void theListOfStopsIsSearched()
    {
        const Scene scene = sceneOf(setupOf(scratchFile("stops.csv", stops), {}, {{"speed", "60"}}), 2);
        const QString found = Drawn(scene, "stops", {.search = "FAR"}).allText();
        QVERIFY2(found.contains("3. Farm") && found.contains("09:10") && !found.contains("Mill"), qPrintable(found));
    }

    void theMapCarriesItsScaleAndItsCredit()
    {
        REQUIRE_REFERENCE_DATA();
        const Drawn drawn(sceneOf(setupOf(referenceData("roads/helsinki-stops.csv"), {},
                                          {{"roads", referenceData("roads/helsinki.osm.pbf")}}),
                                  1),
                          "tour");
        QVERIFY(drawn.texts.contains("© OpenStreetMap contributors") && drawn.texts.contains("200 m"));
    }

    void coastlinesPassThroughKnownCapes()
    {
        if (!exists(Path("/usr/share/gmt-gshhg")))
            QSKIP("gmt-gshhg-low is not installed.");
        for (const auto& [place, isCoast] :
             {std::pair(Point{20.0, -34.83}, true), {{-5.71, 50.07}, true}, {{10, 23}, false}}) {
            double nearest = INFINITY;
            for (const std::vector<Point>& line : coastlines(20)) {
                for (const Point point : line)
                    nearest = std::min(nearest, metresBetween(point, place));
            }
            QCOMPARE(nearest < 20'000, isCoast);
        }
    }
};

EVOSCOPE_SUITE("dispatching", DispatchingTest)

}

#include "dispatching_test.moc"
