#include "ui/answers.h"

#include "ui/scene.h"

#include <algorithm>

namespace evoscope {

Answers::BlockingScope::BlockingScope(const Scene& scene) : m_answers(scene.run ? scene.run->answers : nullptr)
{
    if (m_answers)
        ++m_answers->m_waiters;
}

Answers::BlockingScope::~BlockingScope()
{
    if (m_answers)
        --m_answers->m_waiters;
}

Archive Answers::wait(const Archive& question)
{
    const auto [entry, isCurrent] = lookUp(question, typeid(Archive), true, 1);
    return isCurrent ? entry->answer.value_or(Archive()) : Archive();
}

void Answers::receive(const Archive& question, Archive answer)
{
    const auto asked = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return !entry.answer && entry.question == question; });
    if (asked != m_entries.end())
        asked->answer = std::move(answer);
}

std::pair<Answers::Entry*, bool> Answers::lookUp(const Archive& question, std::type_index kind, bool waits,
                                                 int mostOpen)
{
    constexpr std::size_t mostKept = 8;
    const auto isOpen = [](const Entry& entry) { return !entry.answer; };

    auto wanted = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return entry.kind == kind && entry.question == question; });
    if (wanted != m_entries.end()) {
        m_entries.splice(m_entries.begin(), m_entries, wanted);
    } else if (ask && (waits || std::ranges::count_if(m_entries, [&](const Entry& entry) {
                                    return isOpen(entry) && entry.kind == kind;
                                }) < mostOpen)) {
        wanted = m_entries.insert(m_entries.begin(), {question, kind});
        ask(question);
    }
    while (waits && ask && !wanted->answer)
        awaitAny();
    while (m_entries.size() > mostKept && !isOpen(m_entries.back()))
        m_entries.pop_back();

    const auto latest =
        std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.kind == kind && entry.answer; });
    return {latest == m_entries.end() ? nullptr : &*latest, latest != m_entries.end() && latest == wanted};
}

}
