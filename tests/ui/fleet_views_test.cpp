#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "tests/ui/drawn.h"

namespace evoscope {

class FleetViewsTest : public QObject {
    Q_OBJECT

    const Theme& m_theme = Theme::light();

    /// One van can take only the stop in the east, the other only that in the north, and none the heavy one.
    static Scene twoVans()
    {
        return sceneOf(setupOf(scratchFile(
                           "vans.vrp", "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nVEHICLES: 2\nSERVICE_TIME: 5\n"
                                       "CAPACITY_SECTION\n1 10\n2 8\nNODE_COORD_SECTION\n1 0 0\n2 10 0\n3 0 20\n4 9 9\n"
                                       "DEMAND_SECTION\n1 0\n2 9\n3 4\n4 11\n"
                                       "TIME_WINDOW_SECTION\n1 0 99\n2 0 15\n3 30 40\n4 0 99\n")),
                       3);
    }

private Q_SLOTS:
    void thePlanPutsEachStopInItsVehiclesColour()
    {
        const Drawn drawn(twoVans(), "plan");
        for (const auto& [vehicle, place] : {std::pair(0, QPointF(10, 0)), {1, {0, 20}}}) {
            const auto dots = Drawn::in(m_theme.oneOfMany(vehicle), drawn.dots);
            QCOMPARE(dots.size(), 1U);
            QVERIFY((drawn.placeOf(dots[0].box().center()) - place).manhattanLength() < 1e-6);
        }
        QVERIFY(drawn.allText().contains("1 unserved"));
    }

    void theTimetableShowsServiceWhenItHappens()
    {
        const Drawn drawn(twoVans(), "timetable");
        QCOMPARE(drawn.colourAt(12, -1), m_theme.oneOfMany(0));
        QCOMPARE(drawn.colourAt(32, -2), m_theme.oneOfMany(1));
        QVERIFY(drawn.colourAt(20, -2).isValid() && drawn.colourAt(20, -2) != m_theme.oneOfMany(1));
        QVERIFY(!drawn.colourAt(32, -1).isValid());
    }

    void aRouteThatIsSelectedInOneViewIsSelectedInAll()
    {
        Scene scene = twoVans();
        for (const char* view : {"plan", "timetable", "loads", "routes"}) {
            const Drawn drawn(scene, view);
            QCOMPARE(drawn.targets.size(), 2);
            Scene selected = scene;
            selected.focus = Drawn(scene, view, {.pointer = drawn.targets[1]}).focusAtPointer.value_or(Focus());
            QVERIFY2(Drawn::in(m_theme.oneOfMany(0), Drawn(selected, "plan").dots).empty(), view);
            QCOMPARE(Drawn(selected, "timetable").colourAt(32, -2), m_theme.oneOfMany(1));
        }
    }
};

EVOSCOPE_SUITE("fleet_views", FleetViewsTest)

}

#include "fleet_views_test.moc"
