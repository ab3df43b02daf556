// CUB and cuBLAS on the cases of demos/cli/bench/primitives.c and streaming.c.
#include "peer.cuh"

#include <cub/cub.cuh>
#include <cublas_v2.h>

#include <functional>

constexpr int bins = 4096, byte_bins = 256, segment = 1000;
constexpr size_t capacity = size_t{1} << 28;
constexpr uint32_t upper_half = 1U << 31;

enum data_kind { RANDOM, SORTED, CONSTANT, SKEWED };
enum element_kind { WORDS, FLOATS, BIN_NUMBERS, BYTES };
enum flag_kind { NO_FLAGS, SEGMENT_KEYS, KEEP_FLAGS };

__device__ uint32_t datum(data_kind kind, uint64_t i, uint64_t count) {
    using peer::random_u32;
    switch (kind) {
    case SORTED: return (i << 32) / count;
    case CONSTANT: return 0x5bd1e995;
    case SKEWED: return random_u32(1, i) & random_u32(2, i) & random_u32(3, i) & random_u32(4, i);
    default: return random_u32(1, i);
    }
}

__global__ void generate(uint32_t *words, uint8_t *flags, size_t count, element_kind elements,
                         data_kind data, flag_kind flagging) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i >= count) return;
    const uint32_t bits = datum(data, i, count);
    if (elements == BYTES)
        reinterpret_cast<uint8_t *>(words)[i] = bits >> 24;
    else if (elements == FLOATS)
        words[i] = __float_as_uint((bits >> 8) * 0x1p-24F);
    else
        words[i] = elements == WORDS ? bits : bits / (UINT32_MAX / bins + 1);
    // CUB's segments are runs of equal keys, where Warpline's start at a flag.
    if (flagging != NO_FLAGS) flags[i] = flagging == KEEP_FLAGS ? bits < upper_half : i / segment;
}

struct is_kept {
    __device__ bool operator()(uint32_t word) const { return word < upper_half; }
};

struct operation {
    std::string name;
    element_kind elements;
    flag_kind flagging;
    bool feels_data;
    std::function<cudaError_t(void *scratch, size_t &scratch_size, int count)> step;
};

void run_case(const std::string &name, const operation &op, data_kind data, int count,
              uint32_t *input, uint8_t *flags) {
    if (!peer::wanted(name)) return;
    generate<<<(count + 255) / 256, 256>>>(input, flags, count, op.elements, data, op.flagging);
    size_t size = 0;
    CHECK(op.step(nullptr, size, count));
    const peer::array<char> scratch(size + 1);
    peer::report(name, peer::device_time([&] { CHECK(op.step(scratch, size, count)); }) * 1e6,
                 "us");
}

void run_operations(uint32_t *in, uint32_t *out) {
    const peer::array<uint8_t> flag_array(capacity);
    const peer::array<int> number_array(1);
    uint8_t *flags = flag_array, *bytes = reinterpret_cast<uint8_t *>(in);
    float *reals = reinterpret_cast<float *>(in), *real_out = reinterpret_cast<float *>(out);
    int *number = number_array;
    using namespace cub;
#define STEP(function, ...) [=](void *s, size_t &z, int n) { return function(s, z, __VA_ARGS__); }
    const operation operations[] = {
        {"reduce/sum", FLOATS, NO_FLAGS, true, STEP(DeviceReduce::Sum, reals, real_out, n)},
        {"reduce/argmax", FLOATS, NO_FLAGS, false,
         STEP(DeviceReduce::ArgMax, reals, real_out, number, n)},
        {"scan/u32", WORDS, NO_FLAGS, true, STEP(DeviceScan::InclusiveSum, in, out, n)},
        {"scan/f32", FLOATS, NO_FLAGS, false, STEP(DeviceScan::InclusiveSum, reals, real_out, n)},
        {"scan/segmented", WORDS, SEGMENT_KEYS, false,
         STEP(DeviceScan::InclusiveSumByKey, flags, in, out, n)},
        {"select/predicate", WORDS, NO_FLAGS, true,
         STEP(DeviceSelect::If, in, out, number, n, is_kept{})},
        {"select/flags", WORDS, KEEP_FLAGS, false,
         STEP(DeviceSelect::Flagged, in, flags, out, number, n)},
        {"histogram/u32", BIN_NUMBERS, NO_FLAGS, true,
         STEP(DeviceHistogram::HistogramEven, in, out, bins + 1, 0U, unsigned{bins}, n)},
        {"histogram/u8", BYTES, NO_FLAGS, true,
         STEP(DeviceHistogram::HistogramEven, bytes, out, byte_bins + 1, 0, byte_bins, n)},
        {"histogram/f32", FLOATS, NO_FLAGS, true,
         STEP(DeviceHistogram::HistogramEven, reals, out, bins + 1, 0.0F, 1.0F, n)}};
    const std::string data_names[] = {"random", "sorted", "constant", "skewed"};
    for (const operation &op : operations) {
        for (const int power : {16, 28})
            run_case(op.name + "/2^" + std::to_string(power), op, RANDOM, 1 << power, in, flags);
        for (int data = RANDOM; data <= (op.feels_data ? SKEWED : RANDOM); data++)
            for (const int count :
                 {1000, 5003, 30011, 100003, 700001, 3000017, 10000019, 50000017, 268000009})
                run_case("primitives-sweep/" + op.name + "/" + data_names[data] + "/" +
                             std::to_string(count),
                         op, data_kind(data), count, in, flags);
    }
}

struct fused {
    float a;
    __device__ float operator()(float x, float y) const { return sqrtf(fabsf(a * x + y)) * y; }
};

void run_map(const float *x, float *out) {
    if (!peer::wanted("map/fused/2^28")) return;
    peer::array<float> y(capacity);
    peer::fill_random(y, 1);
    const double seconds = peer::device_time([&] {
        CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(x, y.data), out, int{capacity},
                                              fused{2}));
    });
    peer::report("map/fused/2^28", 3 * y.bytes() / seconds * 1e-9, "GB/s");
}

void run_transpose(const float *in, float *out, int rows, int columns) {
    const std::string name = "transpose/" + std::to_string(rows) + "x" + std::to_string(columns);
    if (!peer::wanted(name)) return;
    cublasHandle_t blas;
    CHECK(cublasCreate(&blas));
    const float one = 1, zero = 0;
    const double seconds = peer::device_time([&] {
        CHECK(cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns, &zero,
                          out, rows, out, rows));
    });
    peer::report(name, 2.0 * sizeof(float) * rows * columns / seconds * 1e-9, "GB/s");
    CHECK(cublasDestroy(blas));
}

int main(int argc, char **argv) {
    peer::start(argc, argv);
    peer::array<float> input(capacity), output(capacity);
    run_operations(reinterpret_cast<uint32_t *>(input.data),
                   reinterpret_cast<uint32_t *>(output.data));
    peer::fill_random(input, 0);
    run_map(input, output);
    run_transpose(input, output, 16384, 16384);
    run_transpose(input, output, 10007, 5003);
    run_transpose(input, output, 20000003, 3);
    return peer::finish();
}
