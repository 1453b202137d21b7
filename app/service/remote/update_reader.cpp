#include "app/service/remote/update_reader.h"

namespace evoscope::remote {

RunEvent UpdateReader::read(const Update& update)
{
    RunEvent event{.messages = update.messages, .lowerBound = update.lowerBound};
    if (!hasProblem() && (!update.outline.empty() || update.manifest)) {
        RunSpec spec = m_setup.spec;
        const auto input = std::make_shared<Input>(*spec.input);
        input->outline = update.outline;
        const bool isTrusted = std::exchange(input->isTrusted, false);
        spec.input = input;
        prepare(spec); // It refuses a task without an outline, whose program would otherwise be started here.
        input->isTrusted = isTrusted;
        event.setup = m_setup = prepare(spec);
    }
    if (update.manifest)
        event.entry = readCourse(update, *update.manifest);
    return event;
}

Entry UpdateReader::readCourse(const Update& update, Manifest manifest)
{
    const i64 before = manifest.generations - std::ssize(update.rows);
    requireSound(before >= 0 && before <= m_generations, "the history's order");
    for (i64 generation = before; const Statistics& row : update.rows)
        requireSound(row.generation == double(++generation) && std::isfinite(row.evaluations + row.seconds),
                     "the history's order");

    if (manifest.spec.changes != m_setup.spec.changes) {
        Setup changed = m_setup;
        changed.spec.changes.clear();
        for (const auto& [generation, change] : manifest.spec.changes)
            changed.spec.changes[generation] = changed.checkedChange(change, generation);
        m_setup.spec.changes = changed.spec.changes;
    }
    manifest.spec = m_setup.spec;
    manifest.maximizes = m_setup.problem.objective.maximizes;
    manifest.ownColumns = m_setup.algorithm().columns;

    Entry entry{manifest, update.rows};
    const auto isWithin = [&](i64 generation) { return generation >= 0 && generation <= manifest.generations; };
    if (!update.snapshot.empty()) {
        const auto snapshot = std::make_shared<const Snapshot>(snapshotFrom(update.snapshot, m_setup.problem));
        requireSound(isWithin(snapshot->generation), "a snapshot's generation");
        entry.snapshots[snapshot->generation] = snapshot;
    }
    if (!update.checkpoint.empty()) {
        requireSound(isWithin(loaded<Progress>(update.checkpoint, "progress").generation), "a checkpoint's generation");
        entry.checkpoint = std::make_shared<const Archive>(update.checkpoint);
    }
    m_generations = manifest.generations;
    return entry;
}

}
