#pragma once

#include "gpu/core/archive.h"

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <typeindex>

namespace evoscope {

struct Scene;

/// What views have asked of a problem's own code, which never runs on the window's thread. See Problem::answer.
class Answers {
public:
    template <class Content>
    struct Reply {
        std::shared_ptr<const Content> content; ///< Null until some question of this kind has been answered.
        bool isCurrent = false;                 ///< Or else it is an earlier answer, which serves meanwhile.
    };

    /// While one lives, replies are waited for, as an export needs.
    class BlockingScope {
    public:
        explicit BlockingScope(const Scene& scene);
        BlockingScope(const BlockingScope&) = delete;
        BlockingScope& operator=(const BlockingScope&) = delete;
        ~BlockingScope();

    private:
        std::shared_ptr<Answers> m_answers;
    };

    /// The same question gives the same pointer. The owner repaints when an answer comes. One that is damaged is blank.
    /// Beyond `mostOpen` of a kind, questions would only be answered after they have ceased to matter.
    template <class Content>
    Reply<Content> get(const Archive& question, Content (*decode)(const Archive&), int mostOpen = 3)
    {
        const auto [entry, isCurrent] = lookUp(question, typeid(Content), m_waiters > 0, mostOpen);
        try {
            if (entry && !entry->content)
                entry->content = std::make_shared<const Content>(decode(*entry->answer));
        } catch (const InputError&) {
            entry->content = std::make_shared<const Content>();
        }
        return {entry ? std::static_pointer_cast<const Content>(entry->content) : nullptr, isCurrent};
    }

    Archive wait(const Archive& question);

    // The owner's side.
    std::function<void(const Archive&)> ask;
    std::function<void()> awaitAny; ///< Returns once receive() may have been called.
    void receive(const Archive& question, Archive answer);

private:
    struct Entry {
        Archive question;
        std::type_index kind;
        std::optional<Archive> answer;
        std::shared_ptr<const void> content;
    };

    std::pair<Entry*, bool> lookUp(const Archive& question, std::type_index kind, bool waits, int mostOpen);

    std::list<Entry> m_entries; ///< The latest to be wanted comes first.
    int m_waiters = 0;
};

}
