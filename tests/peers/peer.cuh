// What the CUDA baselines share. Each is run as `peer_NAME [PATTERN]`, and prints rows with the
// names, data and method of `warpline bench [PATTERN]`.
#ifndef PEER_CUH
#define PEER_CUH

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <cuda_runtime.h>

// For the runtime and for every CUDA library: all use 0 for success.
#define CHECK(call) peer::check(static_cast<int>(call), #call, __FILE__, __LINE__)

namespace peer {

constexpr int runs = 20;
constexpr std::chrono::milliseconds warm_up(10);

inline std::string pattern;
inline int wrong_results = 0;

inline void check(int status, const char *call, const char *file, int line) {
    if (status == 0) return;
    std::fprintf(stderr, "%s:%d: %s returned %d (%s)\n", file, line, call, status,
                 cudaGetErrorString(cudaGetLastError()));
    std::exit(1);
}

inline void start(int argc, char **argv) { pattern = argc > 1 ? argv[1] : ""; }
inline int finish() { return wrong_results != 0; }

// Whether the name holds one of the pattern's words; a sweep runs only for a word that says so.
inline bool wanted(const std::string &name) {
    const auto holds = [](const std::string &text, const std::string &part) {
        return text.find(part) != std::string::npos;
    };
    std::istringstream words(pattern + ",");
    for (std::string word; std::getline(words, word, ',');)
        if (holds(name, word) && (!holds(name, "sweep") || holds(word, "sweep"))) return true;
    return false;
}

inline void report(const std::string &name, double value, const char *unit, bool right = true) {
    wrong_results += !right;
    std::printf("%-44s %12.*f %s%s\n", name.c_str(), value < 10 ? 3 : 1, value, unit,
                right ? "" : "  WRONG");
    std::fflush(stdout);
}

// The values of demos/workloads/random.h.
__host__ __device__ inline uint64_t random_u64(uint64_t seed, uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U + seed * 0xd1342543de82ef95U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}
__host__ __device__ inline uint32_t random_u32(uint64_t seed, uint64_t index) {
    return static_cast<uint32_t>(random_u64(seed, index) >> 32);
}
__host__ __device__ inline float random_unit(uint64_t seed, uint64_t index) {
    return static_cast<float>(random_u32(seed, index) >> 8) * 0x1p-24F;
}
__host__ __device__ inline float random_signed(uint64_t seed, uint64_t index) {
    return 2 * random_unit(seed, index) - 1;
}

template <class T, class Generator> __global__ void generate(T *data, size_t count, Generator at) {
    const size_t index = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (index < count) data[index] = at(index);
}

// Device memory, which converts to its pointer.
template <class T> struct array {
    T *data = nullptr;
    size_t count;

    explicit array(size_t count) : count(count) { CHECK(cudaMalloc(&data, bytes())); }
    explicit array(const std::vector<T> &values) : array(values.size()) {
        CHECK(cudaMemcpy(data, values.data(), bytes(), cudaMemcpyHostToDevice));
    }
    array(const array &) = delete;
    ~array() { cudaFree(data); }
    operator T *() const { return data; }
    size_t bytes() const { return count * sizeof(T); }

    // `at` is a device function of the index: [] __device__(size_t i) { return ...; }
    template <class Generator> void fill(Generator at) {
        if (count) generate<<<(count + 255) / 256, 256>>>(data, count, at);
        CHECK(cudaGetLastError());
    }

    std::vector<T> read(size_t first, size_t length) const {
        std::vector<T> values(length);
        CHECK(cudaMemcpy(values.data(), data + first, length * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
    std::vector<T> read() const { return read(0, count); }
};

// Integers over their whole range, and anything else in [-1, 1).
template <class T> struct random_values {
    uint64_t seed;
    __host__ __device__ T operator()(size_t index) const {
        if constexpr (!std::is_integral_v<T>)
            return T(random_signed(seed, index));
        else if constexpr (sizeof(T) == 8)
            return T(random_u64(seed, index));
        else
            return T(random_u32(seed, index));
    }
};
template <class T> void fill_random(array<T> &values, uint64_t seed) {
    values.fill(random_values<T>{seed});
}

// Median seconds between two events around `step`, after a warm-up. `prepare` is not timed.
template <class Prepare, class Step> double device_time(Prepare prepare, Step step) {
    cudaEvent_t before, after;
    CHECK(cudaEventCreate(&before));
    CHECK(cudaEventCreate(&after));
    const auto time_once = [&] {
        prepare();
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaEventRecord(before));
        step();
        CHECK(cudaEventRecord(after));
        CHECK(cudaEventSynchronize(after));
        CHECK(cudaGetLastError());
        float milliseconds = 0;
        CHECK(cudaEventElapsedTime(&milliseconds, before, after));
        return milliseconds * 1e-3;
    };
    time_once();
    using clock = std::chrono::steady_clock;
    for (const auto start = clock::now(); clock::now() - start < warm_up;) time_once();
    std::vector<double> seconds(runs);
    std::generate(seconds.begin(), seconds.end(), time_once);
    std::sort(seconds.begin(), seconds.end());
    CHECK(cudaEventDestroy(before));
    CHECK(cudaEventDestroy(after));
    return (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2;
}

template <class Step> double device_time(Step step) {
    return device_time([] {}, step);
}

} // namespace peer

#endif
