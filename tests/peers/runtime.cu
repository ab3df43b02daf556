// What CUDA's runtime costs: the rows of `warpline bench launch,buffer,graph,transfer`.
// `peer_runtime startup` only runs one kernel and reads its result, for startup.py to time.
#include "peer.cuh"

constexpr int launches = 1000, words = 64;

__global__ void step(const uint32_t *from, uint32_t *to, uint32_t count, uint32_t increment) {
    if (threadIdx.x < count) to[threadIdx.x] = from[threadIdx.x] + increment;
}

// Median seconds on the host's clock, from an idle device.
template <class Step> double host_time(Step work) {
    std::vector<double> seconds(peer::runs + 1);
    std::generate(seconds.begin(), seconds.end(), [&] {
        const auto start = std::chrono::steady_clock::now();
        work();
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        CHECK(cudaDeviceSynchronize());
        return taken.count();
    });
    std::sort(seconds.begin() + 1, seconds.end());
    return seconds[1 + peer::runs / 2];
}

struct chain {
    peer::array<uint32_t> ends{std::vector<uint32_t>(2 * words)};
    uint32_t total = 0;

    void run(int count, bool wait_for_each = false, cudaStream_t stream = nullptr) {
        for (int i = 0; i < count; i++) {
            step<<<1, words, 0, stream>>>(ends + i % 2 * words, ends + (1 - i % 2) * words, words,
                                          1);
            if (wait_for_each) CHECK(cudaStreamSynchronize(stream));
        }
        total += count;
    }
    void report(const char *name, double seconds) {
        peer::report(name, seconds * 1e6, "us", ends.read()[0] == total);
    }
};

void time_replays(chain &work) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work.run(launches, false, stream);
    work.total -= launches;
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&replay, graph));
    const auto run = [&] {
        CHECK(cudaGraphLaunch(replay, stream));
        work.total += launches;
    };
    work.report("graph/replay/host", host_time(run) / launches);
    work.report("graph/replay/wall", host_time([&] {
                                         run();
                                         CHECK(cudaStreamSynchronize(stream));
                                     }) / launches);
}

void time_launches() {
    chain work;
    const auto dependent = [&] { work.run(launches); };
    if (peer::wanted("launch/record-dependent"))
        work.report("launch/record-dependent", host_time(dependent) / launches);
    if (peer::wanted("launch/gpu-dependent"))
        work.report("launch/gpu-dependent", peer::device_time(dependent) / launches);
    if (peer::wanted("launch/and-wait"))
        work.report("launch/and-wait", host_time([&] { work.run(100, true); }) / 100);
    if (peer::wanted("buffer/create-destroy"))
        work.report("buffer/create-destroy",
                    host_time([] {
                        for (int i = 0; i < launches; i++) {
                            void *memory;
                            CHECK(cudaMallocAsync(&memory, 4 * words, nullptr));
                            CHECK(cudaFreeAsync(memory, nullptr));
                        }
                    }) / launches);
    if (peer::wanted("graph/replay")) time_replays(work);
}

void time_round_trip(const std::string &name, size_t size, bool pinned) {
    if (!peer::wanted(name)) return;
    std::vector<uint64_t> host(size / 8);
    if (pinned) CHECK(cudaHostRegister(host.data(), size, cudaHostRegisterDefault));
    for (size_t i = 0; i < host.size(); i++) host[i] = peer::random_u64(1, i);
    peer::array<uint64_t> device(host.size());
    const auto copy = [&](void *to, const void *from) {
        return host_time([&] {
            CHECK(cudaMemcpy(to, from, size, cudaMemcpyDefault));
            CHECK(cudaDeviceSynchronize());
        });
    };
    const double up = copy(device, host.data());
    std::fill(host.begin(), host.end(), 0);
    const double down = copy(host.data(), device);
    const bool right = host.back() == peer::random_u64(1, host.size() - 1);
    peer::report(name + "/upload", size / up / 1e9, "GB/s", right);
    peer::report(name + "/download", size / down / 1e9, "GB/s", right);
    if (pinned) CHECK(cudaHostUnregister(host.data()));
}

void time_device_copy(size_t count) {
    peer::array<uint32_t> from(count), to(count);
    peer::fill_random(from, 1);
    const double seconds = peer::device_time(
        [&] { CHECK(cudaMemcpyAsync(to, from, from.bytes(), cudaMemcpyDeviceToDevice)); });
    peer::report("transfer/device-copy", 2 * from.bytes() / seconds / 1e9, "GB/s",
                 to.read(count - 99, 99) == from.read(count - 99, 99));
}

int main(int argc, char **argv) {
    peer::start(argc, argv);
    if (peer::pattern == "startup") {
        chain work;
        work.run(2);
        std::printf("%u\n", work.ends.read()[0]);
        return 0;
    }
    time_launches();
    time_round_trip("transfer/ordinary", 1 << 28, false);
    time_round_trip("transfer/mapped", 1 << 28, true);
    if (peer::wanted("transfer/device-copy")) time_device_copy(1 << 28);
    for (size_t size = 10000; size < 1 << 28; size *= 10)
        time_round_trip("transfer/sweep/" + std::to_string(size), size, false);
    return peer::finish();
}
