#include "tests/app/body_support.h"
#include "tests/ui/drawn.h"

namespace evoscope {

class BodyViewsTest : public QObject {
    Q_OBJECT

    const Theme& m_theme = Theme::light();

    /// A ball that falls for half a second, and then stays down.
    static Scene droppedBall()
    {
        const Path model = scratchFile(
            "ball.xml", "<mujoco><worldbody><geom type='plane' size='0 0 1'/><body name='ball' pos='0 0 1.326'>"
                        "<joint name='x' type='slide' axis='1 0 0'/><joint type='slide' axis='0 0 1'/><geom size='0.1' "
                        "solref='0.02 2'/></body>"
                        "</worldbody><actuator><motor joint='x' ctrlrange='-1 1'/></actuator></mujoco>");
        return sceneOf(
            setupOf(model, {}, {{"actions", "100"}, {"start_noise", "0"}, {"population", "4"}, {"physics", "mujoco"}}),
            1);
    }

private Q_SLOTS:
    void initTestCase() { REQUIRE_MUJOCO(); }

    void theGaitShowsWhenAFootIsDown()
    {
        const Drawn drawn(droppedBall(), "gait");
        const auto down = Drawn::in(m_theme.seriesColour(0), drawn.rectangles);
        QCOMPARE(down.size(), 1U);
        const double perSecond = drawn.texts.value("2 s").x() - drawn.texts.value("1 s").x();
        VERIFY_NEAR(down[0].box().width() / perSecond, 1.5, 0.04);
        QVERIFY2(drawn.texts.contains("ball") && drawn.allText().contains(QRegularExpression("7[56]%")),
                 qPrintable(drawn.allText()));
    }

    void theCrowdAndTheRaceShowOtherBodies()
    {
        Scene scene = sceneOf(setupOf("walker", {}, {{"actions", "200"}, {"population", "8"}}), 12);
        scene.replaySeconds = 0.1;
        QCOMPARE(Drawn(scene, "replay", {.options = {{"The whole population", false}}}).targets.size(), 0);
        const Drawn crowd(scene, "replay");
        QCOMPARE_GE(crowd.targets.size(), 4);
        QVERIFY(Drawn(scene, "replay", {.pointer = crowd.targets[0]}).focusAtPointer.has_value());
        const Drawn race(scene, "replay", {.options = {{"Race earlier generations", true}}});
        for (const char* label : {"Generation 1", "Generation 3", "Generation 6"})
            QVERIFY2(race.texts.contains(label), qPrintable(race.allText()));
    }

    void theCameraFollowsAndTurns()
    {
        Scene scene =
            sceneOf(setupOf(scratchFile("puck.xml", replaced(puckModel, "ctrlrange='-1 1'", "ctrlrange='1 1.001'")), {},
                            {{"actions", "200"}, {"population", "2"}, {"physics", "mujoco"}}),
                    1);
        scene.replaySeconds = 3; // It has come 18 metres.
        const Drawn side(scene, "replay");
        QVERIFY2(side.texts.contains("18.25 m") && side.texts.contains("18.375 m"), qPrintable(side.allText()));
        QCOMPARE_LT(side.texts.value("18.25 m").x(), side.texts.value("18.375 m").x());
        const Drawn turned(scene, "replay", {.zoom = QRectF(std::numbers::pi - 2, -1, 4, 2)});
        QCOMPARE_GT(turned.texts.value("18.25 m").x(), turned.texts.value("18.375 m").x());
    }
};

EVOSCOPE_SUITE("body_views", BodyViewsTest)

}

#include "body_views_test.moc"
