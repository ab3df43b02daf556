// CUB's sorts, on the cases of demos/cli/bench/sort.c.
#include "peer.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace {

enum distribution { random_keys, sorted_keys, constant_keys, skewed_keys };
enum method { whole, segmented, segmented_radix };

struct input_key {
    distribution kind;
    uint32_t count;

    __device__ uint32_t operator()(size_t i) const {
        const uint32_t random = peer::random_u32(1, kind == constant_keys ? 0 : i);
        if (kind == sorted_keys) return i * (UINT32_MAX / count);
        return kind == skewed_keys ? random >> random % 32 : random;
    }
};

struct multiple {
    uint32_t step;
    __device__ uint32_t operator()(size_t i) const { return i * step; }
};

__global__ void find_faults(const uint32_t *keys, const uint32_t *values, input_key input,
                            uint32_t segment_length, uint32_t *faults) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i >= input.count) return;
    if ((values && input(values[i]) != keys[i]) || (i % segment_length && keys[i - 1] > keys[i]))
        *faults = 1;
}

void time_case(const std::string &name, input_key input, bool pairs, method how = whole,
               uint32_t segment_length = UINT32_MAX) {
    if (!peer::wanted(name)) return;
    const int count = input.count, segments = count / segment_length;
    peer::array<uint32_t> keys(count), values(count), sorted(count), moved(count);
    peer::array<uint32_t> offsets(segments + 1), faults(std::vector<uint32_t>(1));
    offsets.fill(multiple{segment_length});
    const uint32_t *k = keys, *v = values, *begins = offsets, *ends = begins + 1;
    uint32_t *k_out = sorted, *v_out = moved;

    size_t size = 0;
    const auto sort = [&](void *room) {
        using Radix = cub::DeviceRadixSort;
        using Segmented = cub::DeviceSegmentedSort;
        using SegmentedRadix = cub::DeviceSegmentedRadixSort;
        if (how == whole)
            CHECK(pairs ? Radix::SortPairs(room, size, k, k_out, v, v_out, count)
                        : Radix::SortKeys(room, size, k, k_out, count));
        else if (how == segmented)
            CHECK(pairs ? Segmented::StableSortPairs(room, size, k, k_out, v, v_out, count,
                                                     segments, begins, ends)
                        : Segmented::SortKeys(room, size, k, k_out, count, segments, begins, ends));
        else
            CHECK(pairs ? SegmentedRadix::SortPairs(room, size, k, k_out, v, v_out, count, segments,
                                                    begins, ends)
                        : SegmentedRadix::SortKeys(room, size, k, k_out, count, segments, begins,
                                                   ends));
    };
    sort(nullptr);
    peer::array<char> room(size);
    const auto make_input = [&] {
        keys.fill(input);
        if (pairs) values.fill(multiple{1});
    };
    const double seconds = peer::device_time(make_input, [&] { sort(room); });
    find_faults<<<(count + 255) / 256, 256>>>(sorted, pairs ? v_out : nullptr, input,
                                              segment_length, faults);
    peer::report(name, seconds * 1e6, "us", faults.read()[0] == 0);
}

void time_kind(bool pairs) {
    using std::to_string;
    const std::string kind = pairs ? "pairs/" : "keys/";
    for (int bits = 28; bits >= 12; bits -= 4)
        time_case("sort/" + kind + "2^" + to_string(bits), {random_keys, 1U << bits}, pairs);

    const input_key input = {random_keys, 1 << 24};
    for (const uint32_t length : {16, 256, 4096, 1 << 14, 1 << 16, 1 << 20}) {
        const std::string name =
            "sort/segments/" + kind + to_string(input.count / length) + "x" + to_string(length);
        time_case(name, input, pairs, segmented, length);
        time_case(name + "/radix", input, pairs, segmented_radix, length);
    }

    const char *const names[] = {"random/", "sorted/", "constant/", "skewed/"};
    for (const uint32_t count : {268000001, 40000003, 10000019, 3000017, 1000003, 300007, 100003,
                                 60013, 30011, 10007, 4801, 1009})
        for (const distribution keys : {random_keys, sorted_keys, constant_keys, skewed_keys})
            time_case("sort/sweep/" + kind + names[keys] + to_string(count), {keys, count}, pairs);
}

} // namespace

int main(int argc, char **argv) {
    peer::start(argc, argv);
    time_kind(false);
    time_kind(true);
    return peer::finish();
}
