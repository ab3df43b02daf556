// cuBLAS on the vectors and products of `warpline bench blas,gemm`. f32 products do not use TF32.
// cuBLAS has no fast axpby, so that one is CUB's transform.
#include "peer.cuh"

#include <cub/device/device_transform.cuh>
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cmath>

using F16 = __half;
using F32 = float;
using F64 = double;

static cublasHandle_t blas;

static void time_vectors(int power, bool aligned) {
    const std::string size = (aligned ? "2^" : "unaligned/2^") + std::to_string(power);
    const std::string axpby = "blas/axpby/" + size, dot = "blas/dot/" + size,
                      nrm2 = "blas/nrm2/" + size;
    if (!peer::wanted(axpby) && !peer::wanted(dot) && !peer::wanted(nrm2)) return;
    const int count = (1 << power) - (aligned ? 0 : 3);
    peer::array<float> xs(count + 1), ys(count + 2), out(count);
    peer::fill_random(xs, 1);
    peer::fill_random(ys, 2);
    const float *x = xs.data + (aligned ? 0 : 1), *y = ys.data + (aligned ? 0 : 2);
    const double gigabytes = 4e-9 * count;

    if (peer::wanted(axpby)) {
        const float a = 1.5F, b = -0.75F;
        const double seconds = peer::device_time([&] {
            CHECK(cub::DeviceTransform::Transform(
                cuda::std::make_tuple(x, y), out.data, count,
                [=] __device__(float p, float q) { return a * p + b * q; }));
        });
        const float wanted =
            a * xs.read(x - xs.data + count - 1, 1)[0] + b * ys.read(y - ys.data + count - 1, 1)[0];
        peer::report(axpby, 3 * gigabytes / seconds, "GB/s",
                     std::fabs(out.read(count - 1, 1)[0] - wanted) < 1e-6);
    }
    CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    if (peer::wanted(dot)) {
        const double seconds =
            peer::device_time([&] { CHECK(cublasSdot(blas, count, x, 1, y, 1, out)); });
        peer::report(dot, 2 * gigabytes / seconds, "GB/s",
                     std::fabs(out.read(0, 1)[0]) < 2 * std::sqrt(count));
    }
    if (peer::wanted(nrm2)) {
        const double seconds =
            peer::device_time([&] { CHECK(cublasSnrm2(blas, count, x, 1, out)); });
        peer::report(nrm2, gigabytes / seconds, "GB/s",
                     std::fabs(out.read(0, 1)[0] / std::sqrt(count / 3.0) - 1) < 0.01);
    }
    CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
}

template <class T>
static void time_product(const std::string &name, int m, int n, int k, int batches,
                         bool a_transposed, bool b_transposed) {
    if (!peer::wanted(name)) return;
    const size_t a_size = size_t(m) * k, b_size = size_t(k) * n, c_size = size_t(m) * n;
    peer::array<T> a(a_size * batches), b(b_size * batches), c(c_size * batches);
    peer::fill_random(a, 1);
    peer::fill_random(b, 2);

    constexpr bool doubles = std::is_same_v<T, double>;
    const std::conditional_t<doubles, double, float> one = 1, zero = 0;
    const cudaDataType type = doubles ? CUDA_R_64F : sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_16F;
    const auto operation = [](bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
    // cuBLAS is column-major, so it computes the transpose of C from those of B and A.
    const double seconds = peer::device_time([&] {
        CHECK(cublasGemmStridedBatchedEx(
            blas, operation(b_transposed), operation(a_transposed), n, m, k, &one, b.data, type,
            b_transposed ? k : n, b_size, a.data, type, a_transposed ? m : k, a_size, &zero, c.data,
            type, n, c_size, batches, doubles ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
            CUBLAS_GEMM_DEFAULT));
    });

    double first = 0;
    for (size_t i = 0; i < size_t(k); i++)
        first += double(peer::random_values<T>{1}(a_transposed ? i * m : i)) *
                 double(peer::random_values<T>{2}(b_transposed ? i : i * n));
    peer::report(name, 2e-12 * c_size * k * batches / seconds, "TFLOP/s",
                 std::fabs(double(c.read(0, 1)[0]) - first) < 2e-3 * std::sqrt(k));
}

int main(int argc, char **argv) {
    peer::start(argc, argv);
    CHECK(cublasCreate(&blas));
    time_vectors(16, true);
    time_vectors(28, true);
    time_vectors(26, false);
#define CASE(name, type, ...) time_product<type>("gemm/" name, __VA_ARGS__);
#include "../../demos/cli/bench/gemm_cases.def"
    CHECK(cublasDestroy(blas));
    return peer::finish();
}
