// The plug-in behind cluster(). MPI ends the whole job on any error, so no result is checked.

#include "app/trials/cluster.h"

#include <mpi.h>

namespace evoscope {
namespace {

constexpr std::size_t pieceBytes = 1 << 28; // MPI counts in ints. A shorter piece ends a letter.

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

    ~MpiCluster() override { MPI_Finalize(); }

    void send(int receiver, const std::string& bytes) override
    {
        for (std::size_t first = 0; first <= bytes.size(); first += pieceBytes)
            MPI_Send(bytes.data() + first, int(std::min(pieceBytes, bytes.size() - first)), MPI_BYTE, receiver, 0,
                     MPI_COMM_WORLD);
    }

    std::optional<Letter> receive() override
    {
        int hasArrived = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &hasArrived, &status);
        if (!hasArrived)
            return std::nullopt;
        Letter letter{status.MPI_SOURCE};
        for (int count = pieceBytes; count == pieceBytes;) {
            MPI_Probe(letter.sender, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_BYTE, &count);
            letter.bytes.resize(letter.bytes.size() + count);
            MPI_Recv(letter.bytes.data() + letter.bytes.size() - count, count, MPI_BYTE, letter.sender, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        return letter;
    }
};

}

extern "C" Cluster* evoscopeJoinCluster()
{
    return new MpiCluster;
}

}
