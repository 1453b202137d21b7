#include "app/families/run_reader.h"

namespace evoscope {

const Setup& RunReader::setup()
{
    if (!m_setup) {
        RunSpec spec = manifest().spec;
        spec.input = std::make_shared<Input>(input());
        m_setup = naming(path(), [&] { return prepare(spec); });
    }
    return *m_setup;
}

std::shared_ptr<const Snapshot> RunReader::champion()
{
    if (snapshotGenerations().empty())
        throw InputError(path(), 0, "the run has no champion yet.");
    const i64 last = snapshotGenerations().back();
    return snapshots(setup().problem, last - 1).at(last);
}

RunRecord RunReader::verify()
{
    for (const i64 generation : checkpoints())
        checkpoint(generation);
    return record();
}

RunRecord RunReader::record()
{
    RunRecord record{setup(), manifest(), history()};
    record.manifest.spec = record.setup.spec;
    record.snapshots = snapshots(record.setup.problem);
    return record;
}

}
