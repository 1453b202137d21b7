#include "tests/ui/drawn.h"
#include "ui/panels/view_widget.h"

namespace evoscope {

class VarietyViewsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachCellLeadsToItsElite()
    {
        const Scene scene = sceneOf(setupOf("arm", {}, {{"cells", "7,5"}, {"population", "50"}}), 3);
        const Snapshot& snapshot = *scene.snapshot();
        const Mapping mapping = Drawn(scene, "archive").mapping;
        for (int member = 0; member < std::ssize(snapshot.members); ++member) {
            const QPointF place =
                mapping.toPixels(snapshot.variety.measure(member, 0), snapshot.variety.measure(member, 1));
            const Drawn drawn(scene, "archive", {.pointer = place});
            QCOMPARE(drawn.focusAtPointer.value_or(Focus()).member, member);
            QVERIFY(drawn.allText().contains(QString("Member %1").arg(member + 1)));
        }
        QVERIFY(!Drawn(scene, "archive", {.pointer = mapping.toPixels(0.99, 0.99)}).focusAtPointer);
        QCOMPARE(Drawn(scene, "archive").colourAt(snapshot.variety.measure(0, 0), snapshot.variety.measure(0, 1)).rgb(),
                 Theme::light().sequential(1).rgb());
    }

    void aDragKeepsThoseInItsBoxInBothForms()
    {
        const Scene scene = sceneOf(setupOf("dtlz2"), 30);
        ViewWidget widget(scene);
        widget.resize(600, 400);
        widget.setKind(findView(*scene.run, "front"));
        widget.show();
        QVERIFY(QTest::qWaitForWindowExposed(&widget));
        widget.repaint();
        QTest::mousePress(&widget, Qt::LeftButton, {}, {150, 100});
        QTest::mouseMove(&widget, {250, 200});
        QTest::mouseMove(&widget, {400, 300});
        QTest::mouseRelease(&widget, Qt::LeftButton, {}, {400, 300});

        const Drawn before(scene, "front", {.options = widget.state().options});
        const auto isInBox = [](QPointF place) { return QRectF(150, 100, 250, 200).contains(place); };
        const auto inside = std::ranges::count_if(before.targets, isInBox);
        QVERIFY(inside > 5 && inside < before.targets.size());
        QCOMPARE(Drawn(scene, "front", widget.state()).targets.size(), inside);
        widget.setOption(widget.kind()->options.front(), true);
        QCOMPARE(Drawn(scene, "front", widget.state()).targets.size(), inside);
        QTest::mouseDClick(&widget, Qt::LeftButton);
        QCOMPARE(Drawn(scene, "front", widget.state()).targets.size(), before.targets.size());
    }

    void aChosenMemberOutlivesThinning()
    {
        const Scene scene = sceneOf(setupOf("arm", {}, {{"dimensions", "100"}}), 3);
        scene.run->pinned = 2;
        for (i64 generation = 4; generation < 900; ++generation)
            absorb(*scene.run, {.snapshots = {{generation * 1000, scene.run->snapshots.rbegin()->second}}});
        QVERIFY(scene.run->snapshots.contains(2) && scene.run->snapshots.size() < 800);
    }

    void aDotLeadsToItsMember()
    {
        const Scene scene = sceneOf(setupOf("zdt1"), 20);
        const Drawn drawn(scene, "front");
        const Variety& variety = scene.snapshot()->variety;
        QCOMPARE(drawn.targets.size(), variety.count);
        const int member =
            Drawn(scene, "front", {.pointer = drawn.targets[2]}).focusAtPointer.value_or(Focus()).member.value_or(0);
        VERIFY_NEAR(drawn.placeOf(drawn.targets[2]).y(), double(variety.measure(member, 1)), 1e-6);
    }
};

EVOSCOPE_SUITE("variety_views", VarietyViewsTest)

}

#include "variety_views_test.moc"
