#include "app/service/run_channel.h"
#include "gpu/tasks/replay.h"
#include "tests/support.h"
#include "ui/answers.h"

namespace evoscope {

/// A run that is driven by commands alone, with no window.
class ChannelTest : public QObject {
    Q_OBJECT

    static void receiveUntil(RunChannel& channel, RunEvent& all, const std::function<bool()>& condition)
    {
        while (!all.status || !condition()) {
            channel.awaitEvent();
            all.append(channel.receive().value());
        }
    }

    static Archive numbered(int number)
    {
        Archive archive;
        store(archive, "number", number);
        return archive;
    }

    static int numberIn(const Archive& archive) { return loaded<int>(archive, "number"); }

private Q_SLOTS:
    void commandsDriveTheSameRunAsTheEngineAlone()
    {
        const Request request{.input = "cartpole",
                              .settings = {{"population", "20"}},
                              .stop = {{"generations", "6"}, {"target", "none"}}};
        const auto channel = openLocalChannel([] {});
        RunEvent all;
        channel->send(command::SetDevice{{"cpu"}});
        channel->send(command::Start{request});
        receiveUntil(*channel, all, [&] { return all.status->state == RunState::Finished; });
        channel->send(command::Step());
        channel->send(command::ChangeSettings{{{"population", "30"}}});
        receiveUntil(*channel, all, [&] { return all.status->commandsDone == 4 && all.entry.rows.size() == 7; });
        QVERIFY(isSameHistory(all.entry.rows, evolve(*evolutionOf(makePlan(request).setup), 7)));
        QCOMPARE(all.messages.at(0).kind, UserMessage::Kind::BadInput);

        const Network champion = all.entry.snapshots.rbegin()->second->as<NetworkSnapshot>().network;
        channel->ask(replayQuestion(champion));
        channel->ask(replayQuestion(Network()));
        receiveUntil(*channel, all, [&] { return all.answers.size() == 2; });
        QCOMPARE(replayFrom(all.answers[0].answer).frames.back().inputs,
                 all.setup->problem.as<Task>().replay(champion, 1).frames.back().inputs);
        QVERIFY(all.answers[1].answer.empty());

        channel->end();
        receiveUntil(*channel, all, [&] { return all.status->hasEnded; });
        QCOMPARE(RunReader(all.status->path).verify().history.size(), 7U);
    }

    void anEarlierAnswerServesUntilTheWantedOneHasCome()
    {
        std::vector<Archive> asked;
        Answers answers;
        answers.ask = [&](const Archive& question) { asked.push_back(question); };
        QVERIFY(!answers.get(numbered(1), numberIn).content);
        answers.receive(numbered(1), numbered(10));
        QVERIFY(answers.get(numbered(1), numberIn).isCurrent);
        for (int number = 2; number < 50; ++number) {
            const auto reply = answers.get(numbered(number), numberIn);
            QCOMPARE(*reply.content, 10);
            QVERIFY(!reply.isCurrent);
        }
        QCOMPARE(asked.size(), 4U);

        answers.awaitAny = [&] { answers.receive(asked.back(), numbered(990)); };
        QCOMPARE(numberIn(answers.wait(numbered(99))), 990);
    }
};

EVOSCOPE_SUITE("channel", ChannelTest)

}

#include "channel_test.moc"
