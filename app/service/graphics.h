#pragma once

#include "app/families/request.h"
#include "app/families/run_reader.h"
#include "app/runs/run_link.h"
#include "gpu/tuning/comparison.h"
#include "gpu/tuning/study_data.h"

namespace evoscope {

/// What to make of stored runs, of a sweep or of a study. The path's extension picks the format.
struct Output {
    Path path;
    std::string view; ///< Empty for the one that suits best.
    std::optional<i64> generation;
    int width = 0; ///< 0 for the usual size.
    int height = 0;
    double scale = 0;
    bool isDark = false;
    bool wantsChampion = false;
    Trust trust = Trust::Withheld;   ///< Some views run the problem's code.
    std::optional<Against> against;  ///< The axis of a fitness plot; empty for the usual one.
    std::optional<int> member;       ///< Of the snapshot's sample, in place of the champion.
    std::vector<std::string> labels; ///< For the runs or the groups that are compared, in their order.
    std::string paper;               ///< For the drivers' sheets; empty follows the locale.
    std::function<void(const std::string&)> warn = [](const std::string&) {};
};

struct NamedRun {
    std::string name;
    RunRecord record;
};

struct WindowRequest {
    Computer computer;
    DeviceRequest device;
    int interruptDescriptor = -1; ///< The window closes when this becomes readable.
    std::vector<std::string> inputs;
    Trust trust = Trust::Withheld;
};

/// One run that the command line has asked to see in the window.
struct WatchedRun {
    Request request;
    Path screenshot;
    bool closesWindow = false; ///< When the run ends or fails.
    std::function<void(const Manifest&, const Path& file)> onComplete;
    std::function<void(const std::string&)> onFailure;
};

struct WindowOutcome {
    enum class End { Closed, Interrupted, BadInput, Failure };

    End end = End::Closed;
    Path file; ///< Of the watched run.
};

/// All that the command line needs a desktop for. main() lends it one, unless the program was built without.
class Graphics {
public:
    virtual ~Graphics() = default;

    // These return the bytes of a picture. The first run is in front.
    virtual std::string draw(const Output& output, const std::vector<NamedRun>& runs) = 0;
    virtual std::string draw(const Output& output, const Comparison& comparison, Against against) = 0;
    virtual std::string draw(const Output& output, const StudyData& study) = 0;

    virtual bool hasScreen() = 0;

    /// Returns when the window has closed.
    virtual WindowOutcome showWindow(const WindowRequest& request, const std::optional<WatchedRun>& watched) = 0;
};

}
