#pragma once

#include <memory>
#include <string>

namespace evoscope {

bool isWebAddress(std::string_view text);

/// Keeps its connection from one request to the next. It follows no redirection, so it talks only to the server that it
/// is told of.
class HttpClient {
public:
    struct Reply {
        long status = 0;
        std::string body;
    };

    explicit HttpClient(double patienceSeconds);

    /// Tries three times if the server is silent or overloaded, and then throws an InputError that names `server`.
    Reply get(const std::string& server, const std::string& path);

private:
    std::shared_ptr<void> m_handle;
};

}
