// The plug-in behind cluster(). MPI ends the whole job on any error, so no result is checked.

#include "app/experiments/jobs/cluster.h"

#include <list>
#include <mpi.h>
#include <vector>

namespace evoscope {
namespace {

constexpr std::size_t pieceBytes = 1 << 28; // MPI counts in ints. A shorter piece ends a message.

class MpiCluster final : public Cluster {
public:
    MpiCluster()
    {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
        MPI_Comm_rank(node, &rankOnNode);
        MPI_Comm_size(node, &sizeOnNode);
        MPI_Comm_free(&node);
    }

    ~MpiCluster() override
    {
        for (Outgoing& packet : m_outgoing)
            MPI_Waitall(int(packet.pieces.size()), packet.pieces.data(), MPI_STATUSES_IGNORE);
        MPI_Finalize();
    }

    // MPI_Send waits for the receiver once a message is large, so two ranks that sent at once would wait for ever.
    void send(int receiver, std::string bytes) override
    {
        Outgoing& packet = m_outgoing.emplace_back(Outgoing{std::move(bytes)});
        for (std::size_t first = 0; first <= packet.bytes.size(); first += pieceBytes)
            MPI_Isend(packet.bytes.data() + first, int(std::min(pieceBytes, packet.bytes.size() - first)), MPI_BYTE,
                      receiver, 0, MPI_COMM_WORLD, &packet.pieces.emplace_back());
        forgetDelivered();
    }

    std::optional<Packet> receive() override
    {
        forgetDelivered();
        int hasArrived = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &hasArrived, &status);
        if (!hasArrived)
            return std::nullopt;
        Packet packet{status.MPI_SOURCE};
        for (int count = pieceBytes; count == pieceBytes;) {
            MPI_Probe(packet.sender, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_BYTE, &count);
            packet.bytes.resize(packet.bytes.size() + count);
            MPI_Recv(packet.bytes.data() + packet.bytes.size() - count, count, MPI_BYTE, packet.sender, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        return packet;
    }

private:
    struct Outgoing {
        std::string bytes;
        std::vector<MPI_Request> pieces;
    };

    void forgetDelivered()
    {
        m_outgoing.remove_if([](Outgoing& packet) {
            int isDelivered = 0;
            MPI_Testall(int(packet.pieces.size()), packet.pieces.data(), &isDelivered, MPI_STATUSES_IGNORE);
            return isDelivered != 0;
        });
    }

    std::list<Outgoing> m_outgoing; ///< MPI reads their bytes in place, so they must not move.
};

}

extern "C" Cluster* evoscopeJoinCluster()
{
    return new MpiCluster;
}

}
