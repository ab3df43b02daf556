// The classic N-body kernel: one body a thread, sources tiled through shared memory (Nyland, Harris
// and Prins, 2007). Each size reports the best of several block sizes.
#include "peer.cuh"

#include <cmath>

constexpr double softening = 0.05;

template <class T> struct alignas(16) body { T x, y, z, mass; };

template <class T> struct random_bodies {
    __host__ __device__ body<T> operator()(size_t i) const {
        return {peer::random_signed(1, 4 * i), peer::random_signed(1, 4 * i + 1),
                peer::random_signed(1, 4 * i + 2), peer::random_unit(1, 4 * i + 3)};
    }
};

// Without the handling of denormals, as with --use_fast_math.
__device__ float inverse_root(float value) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}
__device__ double inverse_root(double value) { return rsqrt(value); }

template <class T, int block>
__global__ void forces(const body<T> *bodies, body<T> *accelerations, int count) {
    __shared__ body<T> tile[block];
    const int target = blockIdx.x * block + threadIdx.x;
    const body<T> own = bodies[min(target, count - 1)];
    body<T> sum = {};
    for (int start = 0; start < count; start += block) {
        tile[threadIdx.x] = start + threadIdx.x < count ? bodies[start + threadIdx.x] : body<T>{};
        __syncthreads();
#pragma unroll 32
        for (int i = 0; i < block; i++) {
            const T x = tile[i].x - own.x, y = tile[i].y - own.y, z = tile[i].z - own.z;
            const T inverse = inverse_root(T(softening * softening) + x * x + y * y + z * z);
            const T pull = tile[i].mass * inverse * (inverse * inverse);
            sum = {sum.x + x * pull, sum.y + y * pull, sum.z + z * pull, 0};
        }
        __syncthreads();
    }
    if (target < count) accelerations[target] = sum;
}

template <class T, int... blocks> static void time_count(const char *type, int count) {
    const std::string name = std::string("nbody/") + type + "/" + std::to_string(count);
    if (!peer::wanted(name)) return;
    peer::array<body<T>> bodies(count), accelerations(count);
    bodies.fill(random_bodies<T>{});
    const double seconds = std::min({peer::device_time([&] {
        forces<T, blocks><<<(count + blocks - 1) / blocks, blocks>>>(bodies, accelerations, count);
    })...});

    const body<double> own = random_bodies<double>{}(count - 1);
    double wanted = 0;
    for (int i = 0; i < count; i++) {
        const body<double> source = random_bodies<double>{}(i);
        const double x = source.x - own.x, y = source.y - own.y, z = source.z - own.z;
        wanted += source.mass * x * std::pow(x * x + y * y + z * z + softening * softening, -1.5);
    }
    peer::report(name, 1e-9 * count * count / seconds, "G pairs/s",
                 std::fabs(accelerations.read(count - 1, 1)[0].x - wanted) < 1e-4 * count);
}

int main(int argc, char **argv) {
    peer::start(argc, argv);
    for (const int count : {1000, 4096, 20000, 70000})
        time_count<float, 32, 128, 256>("f32", count);
    time_count<float, 128, 512>("f32", 1 << 18);
    time_count<double, 128, 256>("f64", 1 << 16);
    return peer::finish();
}
