// The algorithm of mandelbrot_tiles.comp on CUDA Dynamic Parallelism: a mixed tile launches its
// parts.
#include "peer.cuh"

constexpr int side_pixels = 16384, iterations = 512;
constexpr int group_size = 64, split = 4, smallest = 16, largest = 256, block = 8;
constexpr float spacing = 2.0F / side_pixels, escaped = 256, most_fraction = 0.998F;

__device__ float escape_time(int column, int row) {
    const float cx = -1.5F + spacing * column, cy = 1 - spacing * row;
    const auto advance = [=](float2 z) {
        return float2{z.x * z.x + (cx - z.y * z.y), 2 * z.x * z.y + cy};
    };
    float2 z{0, 0};
    int count = 0;
    for (; count + 4 <= iterations; count += 4) {
        const float2 ahead = advance(advance(advance(advance(z))));
        if (fmaxf(fabsf(ahead.x), fabsf(ahead.y)) > 2) break;
        z = ahead;
    }
    for (; count < iterations && z.x * z.x + z.y * z.y < escaped; count++) z = advance(z);
    if (count == iterations) return count;
    return count + fminf(fmaxf(1 - __log2f(__log2f(z.x * z.x + z.y * z.y) / 8), 0), most_fraction);
}

__global__ void by_pixels(float *times) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    times[y * side_pixels + x] = escape_time(x, y);
}

__device__ float mix(float a, float b, float share) { return a + (b - a) * share; }

__device__ void fill(float *corner, const float *border, int side) {
    const int across = min(side, group_size);
    const float whole = floorf(border[0]), step = 1.0F / side;
    for (int x = threadIdx.x % across; x < side; x += across) {
        const float top = border[x] - mix(border[0], border[side], x * step);
        const float bottom =
            border[3 * side - x] - mix(border[3 * side], border[2 * side], x * step);
        for (int y = threadIdx.x / across; y < side; y += group_size / across) {
            const float time =
                mix(border[4 * side - y], border[side + y], x * step) + mix(top, bottom, y * step);
            corner[y * side_pixels + x] = fminf(fmaxf(time, whole), whole + most_fraction);
        }
    }
}

__global__ void by_tiles(float *times, int left, int top, int side) {
    __shared__ float border[4 * largest + 1];
    const int lane = threadIdx.x;
    left += blockIdx.x * side;
    top += blockIdx.y * side;
    for (int i = lane; i < 4 * side; i += group_size)
        border[i] = escape_time(left + min(i, side) - min(max(i - 2 * side, 0), side),
                                top + min(max(i - side, 0), side) - max(i - 3 * side, 0));
    if (lane == 0) border[4 * side] = border[0];
    __syncthreads();
    bool mixed = false;
    for (int i = lane; i < 4 * side; i += group_size)
        mixed |= floorf(border[i]) != floorf(border[0]);

    float *corner = times + top * side_pixels + left;
    if (!__syncthreads_or(mixed)) {
        fill(corner, border, side);
    } else if (side == smallest) {
        for (int y = lane / block; y < smallest; y += block)
            for (int x = lane % block; x < smallest; x += block)
                corner[y * side_pixels + x] = escape_time(left + x, top + y);
    } else if (lane == 0) {
        by_tiles<<<dim3(split, split), group_size, 0, cudaStreamFireAndForget>>>(times, left, top,
                                                                                 side / split);
    }
}

__global__ void count_differing(const float *a, const float *b, unsigned *count) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (floorf(a[i]) != floorf(b[i])) atomicAdd(count, 1);
}

int main(int argc, char **argv) {
    peer::start(argc, argv);
    if (!peer::wanted("demo/mandelbrot")) return 0;
    CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 32768));
    constexpr size_t count = size_t{side_pixels} * side_pixels;
    constexpr int roots = side_pixels / largest;
    peer::array<float> adaptive(count), exhaustive(count);
    peer::array<unsigned> differing(std::vector<unsigned>(1));
    const double tiles = peer::device_time(
        [&] { by_tiles<<<dim3(roots, roots), group_size>>>(adaptive, 0, 0, largest); });
    const double pixels = peer::device_time(
        [&] { by_pixels<<<dim3(side_pixels / 8, side_pixels / 16), dim3(8, 16)>>>(exhaustive); });
    count_differing<<<count / 256, 256>>>(adaptive, exhaustive, differing);
    const double share = differing.read()[0] / double{count};
    peer::report("demo/mandelbrot/adaptive", tiles * 1e3, "ms", share < 1e-4);
    peer::report("demo/mandelbrot/per-pixel", pixels * 1e3, "ms", share < 1e-4);
    peer::report("demo/mandelbrot/differing", share * 1e6, "pixels in a million", share < 1e-4);
    return peer::finish();
}
