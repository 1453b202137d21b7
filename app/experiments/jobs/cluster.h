#pragma once

#include <optional>
#include <string>

namespace evoscope {

/// The processes that mpirun has started. MPI lives in a plug-in, so that it costs nothing where it is not in use.
/// Only the main thread may call it.
class Cluster {
public:
    struct Packet {
        int sender;
        std::string bytes;
    };

    virtual ~Cluster() = default;

    /// Does not wait. The message is on its way for as long as send() or receive() is called now and then.
    virtual void send(int receiver, std::string bytes) = 0;

    /// Does not wait.
    virtual std::optional<Packet> receive() = 0;

    int rank = 0;
    int size = 1;
    int rankOnNode = 0;
    int sizeOnNode = 1;
};

/// Joins on the first call, and leaves when the program ends. Null unless this is one of several ranks. Throws if a
/// launcher has started several processes that cannot reach each other.
Cluster* cluster();

}
