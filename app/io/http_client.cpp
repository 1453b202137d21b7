#include "app/io/http_client.h"

#include "app/io/files.h"
#include "gpu/core/activity.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <curl/curl.h>
#include <thread>

namespace evoscope {
namespace {

std::size_t appendToBody(const char* bytes, std::size_t, std::size_t count, void* body)
{
    auto& text = *static_cast<std::string*>(body);
    text.append(bytes, count);
    return std::ssize(text) > largestInputBytes ? 0 : count;
}

int abortIfCancelled(void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t)
try {
    throwIfCancelled();
    return 0;
} catch (const Cancelled&) {
    return 1;
}

}

bool isWebAddress(std::string_view text)
{
    const std::string start = lowercase(trimmed(text).substr(0, 8));
    return start.starts_with("http://") || start == "https://";
}

HttpClient::HttpClient(double patienceSeconds) : m_handle(curl_easy_init(), curl_easy_cleanup)
{
    CURL* const curl = m_handle.get();
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 5L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, long(1000 * patienceSeconds));
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Evoscope/" EVOSCOPE_VERSION);
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); // The user has named one server, and no other should see the stops.
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, appendToBody);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, abortIfCancelled);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

HttpClient::Reply HttpClient::get(const std::string& server, const std::string& path)
{
    CURL* const curl = m_handle.get();
    curl_easy_setopt(curl, CURLOPT_URL, (server + path).c_str());
    for (int attempt = 1;; ++attempt) {
        Reply reply;
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
        const CURLcode result = curl_easy_perform(curl);
        throwIfCancelled();
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
        if (result == CURLE_OK && reply.status != 429 && reply.status < 500)
            return reply;
        if (attempt == 3)
            throw InputError(
                server, 0,
                "the server has failed three times (" +
                    (result == CURLE_OK ? "status " + std::to_string(reply.status) : curl_easy_strerror(result)) +
                    ").");
        std::this_thread::sleep_for(std::chrono::milliseconds(400 * attempt));
    }
}

}
