#include "app/service/remote/update_reader.h"
#include "app/service/remote/wire.h"
#include "tests/app/window_driver.h"

#include <QProcess>
#include <QScopeGuard>
#include <arpa/inet.h>
#include <csignal>
#include <fmt/format.h>
#include <random>

namespace evoscope {

/// Runs on "another computer", which is this one with a data folder of its own.
class RemoteTest : public WindowDriver {
    Q_OBJECT

    using Words = std::vector<std::string>;

    static std::string there() { return "sh " + scratchPath("there.sh").string(); }

    static Outcome runVia(const std::string& command, const Words& more = {})
    {
        Words words{"run", "xor", "--via", command, "--generations", "3", "--device", testDevice(), "--json"};
        words.insert(words.end(), more.begin(), more.end());
        return runProgram(words);
    }

    static void cutLink() { kill(std::stoi(readFile(scratchPath("link.pid"))), SIGKILL); }

    static bool isAsIfLocal(const std::vector<Statistics>& history, const Setup& setup)
    {
        return !history.empty() && isSameHistory(history, evolve(*evolutionOf(setup), std::ssize(history)));
    }

    static int freePort()
    {
        const int probe = socket(AF_INET, SOCK_STREAM, 0);
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof(address);
        const bool isBound = bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                             getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) == 0;
        close(probe);
        return isBound ? ntohs(address.sin_port) : 0;
    }

    bool passes(i64 generation) const
    {
        return comes([&] { return window().scene().run && run().history.generations() > generation; });
    }

private Q_SLOTS:
    void initTestCase()
    {
        scratchFile("there.sh",
                    fmt::format("[ -e {0}down ] && exit 255\necho $$ >{0}link.pid\n"
                                "export XDG_DATA_HOME={0}there PATH={1}:$PATH\nexec \"$@\"\n",
                                scratchPath("").string() + "/", QCoreApplication::applicationDirPath().toStdString()));
    }

    void init() { launch(); }

    void cleanup()
    {
        remove(scratchPath("down"));
        quit();
    }

    void everyFamilyEvolvesThereAsItWouldHere()
    {
        for (const auto& [algorithm, input] : algorithmCases({"xor", "random:60", "sphere"})) {
            const Outcome outcome =
                runProgram({"run", input, "--algorithm", algorithm.name, "--via", there(), "--generations", "9",
                            "--target", "none", "--device", testDevice(), "-o", "far.evo", "--force", "--json"});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            QCOMPARE(outcome.text("stopped"), "generations");
            QCOMPARE(runProgram({"resume", "far.evo", "--generations", "12", "--device", testDevice()}).status, 0);
            const RunRecord record = RunReader(scratchPath("far.evo")).verify();
            QCOMPARE(record.history.size(), 12U);
            QVERIFY2(isAsIfLocal(record.history, record.setup), algorithm.name.c_str());
        }
    }

    void aRealSshServerCarriesARunPastItsBanner()
    {
        if (!exists(Path("/usr/sbin/sshd")))
            QSKIP("sshd is not installed.");
        for (const char* key : {"host_key", "user_key"})
            QCOMPARE(runCommand("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", key}).status, 0);
        std::error_code ignored;
        std::filesystem::create_directory("/run/sshd", ignored); // Only root's server needs it.
        const std::string folder = scratchPath("").string();
        const int port = freePort();
        scratchFile(
            "sshd_config",
            fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}/host_key\nAuthorizedKeysFile {0}/user_key.pub\n"
                        "StrictModes no\nPidFile none\nPasswordAuthentication no\n"
                        "ForceCommand echo Welcome to the box; exec {2} $SSH_ORIGINAL_COMMAND\n",
                        folder, port, there()));
        scratchFile("ssh_config", fmt::format("Host box\nHostName 127.0.0.1\nPort {1}\nIdentityFile {0}/user_key\n"
                                              "UserKnownHostsFile {0}/known\nStrictHostKeyChecking no\nBatchMode yes\n",
                                              folder, port));
        create_directory(scratchPath("bin"));
        permissions(scratchFile("bin/ssh", "#!/bin/sh\nexec /usr/bin/ssh -F " + folder + "/ssh_config \"$@\"\n"),
                    std::filesystem::perms::owner_all);
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", scratchPath("bin").c_str() + (":" + qgetenv("PATH")));
        QProcess server;
        server.start("/usr/sbin/sshd", {"-D", "-e", "-f", scratchPath("sshd_config").c_str()});
        QByteArray log;
        QVERIFY2(comes([&] { return (log += server.readAllStandardError()).contains("listening"); }), log);

        const Words command{"run",        "random:50", "--on",     "box",   "--device",
                            testDevice(), "--best",    "ssh.tour", "--json"};
        const Outcome outcome = runProgram(command);
        QVERIFY2(outcome.errors.contains("Welcome to the box"), qPrintable(outcome.errors));
        QCOMPARE(outcome.number("best"), runProgram({"run", "random:50", "--json"}).number("best"));
        QCOMPARE(runProgram({"score", "random:50", "ssh.tour", "--json"}).number("score"), outcome.number("best"));

        m_controller->useComputer(Computer::of("box", {}), testDevice());
        m_controller->start(endless("xor", {{"population", "30"}}), 100);
        QVERIFY(passes(10));
        cutLink();
        QVERIFY(comes([&] { return window().banner().text().contains("is back"); }));
        QVERIFY(passes(run().history.generations()));
        QVERIFY(isAsIfLocal(run().history.rows(), *m_controller->front()->setup));
        quit();

        server.terminate();
        server.waitForFinished();
        QVERIFY(runProgram(command).errors.contains("box could not be reached: ssh: connect"));
    }

    void theWindowPausesChangesBranchesAndSavesARunThere()
    {
        m_controller->useComputer(Computer::of({}, there()), testDevice());
        m_controller->start(endless("cartpole", {{"population", "20"}}), 50);
        QVERIFY(passes(6));
        press("F5");
        QVERIFY(reaches(State::Paused));
        QVERIFY(comes([&] { return m_controller->front()->hasDoneAllCommands(); }));
        const i64 paused = run().history.generations();
        QCOMPARE(window().scene().snapshot()->generation, paused);
        QVERIFY(comes([&] { return crowdOf(window().scene()) != nullptr; }));
        type("survival", "0.5");
        press("F10");
        QVERIFY(passes(paused));
        QCOMPARE(run().changes.at(paused), (Settings{{"survival", "0.5"}}));

        Session* trunk = m_controller->front();
        trunk->send(command::SaveAs{scratchPath("saved_here.evo")});
        QVERIFY(comes([&] { return trunk->hasDoneAllCommands(); }));
        const std::vector<Statistics> history = run().history.rows();
        QVERIFY(isSameHistory(RunReader(scratchPath("saved_here.evo")).verify().history, history));

        m_controller->branch(4, {{"weight_power", "3"}});
        QVERIFY(comes([&] { return &run() != trunk->data.get() && run().history.generations() >= 4; }));
        QVERIFY(isSameHistory({history.begin(), history.begin() + 4},
                              {run().history.rows().begin(), run().history.rows().begin() + 4}));
        QVERIFY(passes(4));
    }

    void aRunMovesThereAndBack()
    {
        m_controller->start(endless("random:80", {{"population", "10"}}), 100);
        QVERIFY(passes(3));
        for (const Computer& computer : {Computer::of({}, there()), Computer()}) {
            m_controller->useComputer(computer, testDevice());
            QVERIFY(comes([&] { return m_controller->front()->hasDoneAllCommands(); }));
            QVERIFY(passes(run().history.generations() + 5));
            QCOMPARE(findLink(m_controller->front()->status.path).has_value(), computer.isRemote());
        }
        QVERIFY(isAsIfLocal(run().history.rows(), *m_controller->front()->setup));
    }

    void aRunGoesOnWhileItsViewerIsGone()
    {
        QProcess viewer;
        const Path copy = scratchPath("left.evo");
        viewer.start(programPath(),
                     {"run", "xor", "--via", there().c_str(), "--set", "population=10", "--set", "max_hidden=3",
                      "--target", "none", "--seconds", "4", "--device", testDevice().c_str(), "-o", copy.c_str()});
        QVERIFY(comes([&] { return findLink(copy) && RunFile(copy).manifest().generations > 0; }));
        viewer.kill();
        viewer.waitForFinished();
        const i64 seen = RunFile(copy).manifest().generations;

        const Outcome outcome = runProgram({"resume", copy, "--json"});
        QCOMPARE(outcome.text("stopped"), "seconds");
        const RunRecord record = RunReader(copy).verify();
        QVERIFY(record.manifest.generations > seen);
        QCOMPARE(record.manifest.segments.size(), 1U);
        QVERIFY(isAsIfLocal(record.history, record.setup));
    }

    void aLinkThatIsDownForAWhileLosesNothing()
    {
        m_controller->useComputer(Computer::of({}, there()), testDevice());
        m_controller->start(endless("xor", {{"population", "20"}}), 200);
        QVERIFY(passes(5));
        scratchFile("down", "");
        cutLink();
        QVERIFY(comes([&] { return window().banner().text().contains("The run goes on there"); }));
        const i64 seen = run().history.generations();
        QTest::qWait(600);
        press("F5");
        remove(scratchPath("down"));
        QVERIFY(reaches(State::Paused));
        QVERIFY(comes([&] { return m_controller->front()->hasDoneAllCommands(); }));
        QVERIFY(run().history.generations() > seen);
        QVERIFY(isAsIfLocal(run().history.rows(), *m_controller->front()->setup));
    }

    void aSlowLinkDropsSnapshotsAndNoStatistics()
    {
        REQUIRE_PYTHON();
        const std::string slow =
            pythonPath().toStdString() + " " EVOSCOPE_SOURCE_DIR "/tests/app/slow_link.py 40000 " + there();
        const Outcome outcome = runProgram({"run", "xor", "--via", slow, "--set", "population=100", "--target", "none",
                                            "--generations", "80", "--device", testDevice(), "-o", "slow.evo"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const RunRecord record = RunReader(scratchPath("slow.evo")).verify();
        QCOMPARE(record.history.size(), 80U);
        QVERIFY(isAsIfLocal(record.history, record.setup));
        QCOMPARE(record.snapshots.rbegin()->first, 80);
        QVERIFY(record.snapshots.size() < 60);
    }

    void whatGoesWrongInReachingItIsNamed()
    {
        const std::string greeting = fmt::format("echo '{}{}'; read id; ", remote::greetingTag, remote::version);
        for (const auto& [script, message] : std::vector<std::pair<std::string, QString>>{
                 {"PATH=/nowhere; \"$@\"", "Evoscope was not found on"},
                 {"echo '@evoscope serve 9.9 (protocol 7)'; cat", "Install the same version on both"},
                 {"echo 'evoscope: serve is no built-in problem' >&2; exit 2", "is too old"},
                 {"yes Welcome", "prints on and on"},
                 {"printf '@evoscope serve 1\\r\\n'; cat", "puts a terminal between"},
                 {greeting + "echo nonsense; cat >/dev/null", "cannot be used"}}) {
            const Outcome outcome = runVia("sh " + scratchFile("odd.sh", script).string());
            QVERIFY2(outcome.errors.contains(message), qPrintable(outcome.errors));
            QCOMPARE(outcome.status, 1);
        }
        QVERIFY(runVia("no-such-program").errors.contains("cannot be started"));
        QVERIFY(runProgram({"run", "xor", "--on=-oProxyCommand=x"}).errors.contains("is not a computer's name"));
    }

    void aServerCannotNameAFileOrStartAProgramHere()
    {
        const Setup setup = setupOf("xor");
        Manifest manifest{.spec = setup.spec, .segments = {{}}, .generations = 1};
        const auto receive = [&](const Setup& known, const remote::Update& update) {
            return remote::UpdateReader(known).read(
                std::get<remote::Update>(remote::decodeForViewer(remote::encode(remote::ToViewer(update)))));
        };
        manifest.spec.input = std::make_shared<Input>("program:touch " + scratchPath("ran").string(), formats::program);
        const std::vector<Statistics> rows{{.generation = 1}};
        const RunEvent event = receive(setup, {.manifest = manifest, .rows = rows, .messages = {{{}, "\x1b[2Jhello"}}});
        QCOMPARE(event.entry.manifest->spec.input, setup.spec.input);
        QCOMPARE(event.messages.front().text, " [2Jhello");
        VERIFY_REFUSED(receive(setup, {.manifest = manifest}), "history");

        RunSpec program = manifest.spec;
        const auto trusted = std::make_shared<Input>(*program.input);
        trusted->isTrusted = true;
        program.input = trusted;
        QVERIFY(refusalOf([&] { receive({program}, {.manifest = manifest, .rows = rows}); }) != "(it was accepted)");
        QVERIFY(!exists(scratchPath("ran")));

        manifest.spec.changes[1] = {{"warm_start", "/etc/hostname"}};
        VERIFY_REFUSED(receive(setup, {.manifest = manifest, .rows = rows}), "warm_start");
    }

    void messagesSurviveBeingCutAnywhereAndUrgentOnesOvertake()
    {
        std::mt19937 random(1);
        std::vector<u32> noise(50'000);
        std::ranges::generate(noise, random);
        Archive large;
        Archive small;
        store(large, "noise", noise);
        store(small, "word", 7);
        Wire sender;
        Wire receiver;
        sender.send(large);
        sender.output();
        sender.sendUrgent(small);
        std::vector<Archive> received;
        while (received.size() < 2) {
            const std::size_t cut = random() % 3000;
            std::ranges::move(receiver.absorb(sender.output().substr(0, cut)), std::back_inserter(received));
            sender.output().erase(0, cut);
            sender.absorb(std::exchange(receiver.output(), {}));
        }
        QCOMPARE(loaded<int>(received[0], "word"), 7);
        QCOMPARE(loaded<std::vector<u32>>(received[1], "noise"), noise);
    }
};

EVOSCOPE_SUITE("remote", RemoteTest)

}

#include "remote_test.moc"
