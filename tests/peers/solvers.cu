// cuSOLVER, cuBLAS and cuSPARSE on the cases of demos/cli/bench/solvers.c and sparse.c.
#include "peer.cuh"

#include "../../demos/cli/bench/sparse_patterns.h"

#include <cmath>
#include <limits>

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusparse.h>

namespace {

// Each library takes long to start, so only when a case needs it.
template <class Handle, auto create> Handle library() {
    static const Handle handle = [] {
        Handle made;
        CHECK(create(&made));
        return made;
    }();
    return handle;
}
const auto blas = library<cublasHandle_t, cublasCreate>;
const auto dense = library<cusolverDnHandle_t, cusolverDnCreate>;
const auto sparse_library = library<cusparseHandle_t, cusparseCreate>;

template <class T> constexpr bool wide = sizeof(T) == 8;
template <class T> constexpr cudaDataType data_type = wide<T> ? CUDA_R_64F : CUDA_R_32F;
template <class T> const std::string type_name = wide<T> ? "f64" : "f32";

template <class T, class Single, class Double> constexpr auto pick(Single single, Double twice) {
    if constexpr (wide<T>)
        return twice;
    else
        return single;
}

template <class T>
void copy(peer::array<T> &to, const peer::array<T> &from, cudaStream_t stream = 0) {
    CHECK(cudaMemcpyAsync(to, from, from.bytes(), cudaMemcpyDeviceToDevice, stream));
}

// The first and the last equation of the first and the last batch. The matrices are column-major.
template <class T> bool is_solved(const std::vector<T> &x, size_t n) {
    bool right = true;
    for (const size_t row : {size_t{0}, n - 1, x.size() - n, x.size() - 1}) {
        const size_t top = row - row % n;
        double missed = peer::random_signed(2, row), magnitude = 0;
        for (size_t j = 0; j < n; j++) {
            missed -= double{peer::random_signed(1, (top + j) * n + row % n)} * x[top + j];
            magnitude += std::abs(x[top + j]);
        }
        right &=
            std::abs(missed) <= 4 * std::sqrt(n) * std::numeric_limits<T>::epsilon() * magnitude;
    }
    return right;
}

template <class T> void lu(int n, int batches) {
    const std::string size =
        type_name<T> + "/" + std::to_string(n) + "/x" + std::to_string(batches);
    const std::string names[] = {"lu/factor/" + size, "lu/solve/" + size};
    if (!peer::wanted(names[0]) && !peer::wanted(names[1])) return;
    const size_t side = n, rows = side * batches;
    peer::array<T> a(rows * n), factors(rows * n), b(rows), x(rows);
    peer::array<int> pivots(rows), info(batches);
    peer::array<T *> matrices(batches), vectors(batches);
    peer::fill_random(a, 1);
    peer::fill_random(b, 2);
    matrices.fill(
        [first = factors.data, side] __device__(size_t i) { return first + i * side * side; });
    vectors.fill([first = x.data, side] __device__(size_t i) { return first + i * side; });

    int work_size = 1, solve_info = 0;
    if (batches == 1)
        CHECK(pick<T>(cusolverDnSgetrf_bufferSize,
                      cusolverDnDgetrf_bufferSize)(dense(), n, n, factors, n, &work_size));
    peer::array<T> work(work_size);
    const auto factor = [&] {
        if (batches == 1)
            CHECK(pick<T>(cusolverDnSgetrf, cusolverDnDgetrf)(dense(), n, n, factors, n, work,
                                                              pivots, info));
        else
            CHECK(pick<T>(cublasSgetrfBatched, cublasDgetrfBatched)(blas(), n, matrices, n, pivots,
                                                                    info, batches));
    };
    const auto solve = [&] {
        if (batches == 1)
            CHECK(pick<T>(cusolverDnSgetrs, cusolverDnDgetrs)(dense(), CUBLAS_OP_N, n, 1, factors,
                                                              n, pivots, x, n, info));
        else
            CHECK(pick<T>(cublasSgetrsBatched, cublasDgetrsBatched)(
                blas(), CUBLAS_OP_N, n, 1, matrices, n, pivots, vectors, n, &solve_info, batches));
    };
    const double seconds[] = {peer::device_time([&] { copy(factors, a); }, factor),
                              peer::device_time([&] { copy(x, b); }, solve)};
    const bool right = is_solved(x.read(), n);
    for (int i = 0; i < 2; i++)
        if (peer::wanted(names[i])) peer::report(names[i], seconds[i] * 1e6, "us", right);
}

struct host_matrix : sparse {
    std::vector<uint32_t> offset_store, index_store;
    std::vector<double> value_store;

    host_matrix(sparse_pattern pattern, uint32_t side) : sparse{} {
        pattern_fill(this, pattern, side);
        offset_store.resize(rows + 1), index_store.resize(entries), value_store.resize(entries);
        offsets = offset_store.data(), indices = index_store.data(), values = value_store.data();
        pattern_fill(this, pattern, side);
    }

    // |A x - y| / |y|.
    template <class T> double mismatch(const std::vector<T> &x, const std::vector<T> &y) const {
        double missed = 0, given = 0;
        for (uint32_t row = 0; row < rows; row++) {
            double sum = -y[row];
            for (uint32_t i = offsets[row]; i < offsets[row + 1]; i++)
                sum += values[i] * x[indices[i]];
            missed += sum * sum, given += double{y[row]} * y[row];
        }
        return std::sqrt(missed / given);
    }
};

// y = A x. The analysis is done ahead and not timed, which favours cuSPARSE.
template <class T> struct product {
    peer::array<uint32_t> offsets, indices;
    peer::array<T> values, x, y;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t from, to;
    void *work;
    const T one = 1, zero = 0;

    explicit product(const host_matrix &m)
        : offsets(m.offset_store), indices(m.index_store),
          values(std::vector<T>(m.value_store.begin(), m.value_store.end())), x(m.rows), y(m.rows) {
        CHECK(cusparseCreateCsr(&a, m.rows, m.columns, m.entries, offsets, indices, values,
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                data_type<T>));
        CHECK(cusparseCreateDnVec(&from, m.rows, x, data_type<T>));
        CHECK(cusparseCreateDnVec(&to, m.rows, y, data_type<T>));
        size_t size = 0;
        call(cusparseSpMV_bufferSize, &size);
        CHECK(cudaMalloc(&work, size + 1));
        call(cusparseSpMV_preprocess, work);
    }
    ~product() {
        cusparseDestroySpMat(a), cusparseDestroyDnVec(from), cusparseDestroyDnVec(to),
            cudaFree(work);
    }

    template <class Function, class Last> void call(Function function, Last last) {
        CHECK(function(sparse_library(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, from, &zero, to,
                       data_type<T>, CUSPARSE_SPMV_ALG_DEFAULT, last));
    }
    void operator()() { call(cusparseSpMV, work); }
};

template <class T> std::string case_name(const char *prefix, const char *pattern, uint32_t side) {
    return prefix + type_name<T> + "/" + pattern + "/" + std::to_string(side) + "^2";
}

template <class T> void spmv(const char *pattern_name, sparse_pattern pattern, uint32_t side) {
    const std::string name = case_name<T>("spmv/", pattern_name, side);
    if (!peer::wanted(name)) return;
    const host_matrix matrix(pattern, side);
    product<T> multiply(matrix);
    peer::fill_random(multiply.x, 4);
    const double seconds = peer::device_time([&] { multiply(); });
    peer::report(name, seconds * 1e6, "us",
                 matrix.mismatch(multiply.x.read(), multiply.y.read()) < 1e-4);
}

// The vector updates are fused, as a careful user would, and cuBLAS does the two dot products.
template <class T>
__global__ void advance(int n, const T *rz, const T *pq, const T *p, const T *q, const T *diagonal,
                        T *x, T *r, T *z) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const T alpha = *rz / *pq;
    x[i] += alpha * p[i];
    z[i] = (r[i] -= alpha * q[i]) / diagonal[i];
}

template <class T> __global__ void turn(int n, const T *rz, const T *old_rz, const T *z, T *p) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) p[i] = z[i] + *rz / *old_rz * p[i];
}

// Either the host reads r . z at each iteration, to test it, or all is in a graph with no test.
template <class T> void cg(uint32_t side, bool in_graph) {
    const std::string name =
        case_name<T>(in_graph ? "cg/graph/" : "cg/iteration/", "poisson", side);
    if (!peer::wanted(name)) return;
    const host_matrix matrix(SPARSE_POISSON, side);
    const int n = matrix.rows, iterations = 100, threads = 256,
              blocks = (n + threads - 1) / threads;
    product<T> multiply(matrix);
    peer::array<T> b(n), x(n), r(n), z(n), diagonal(std::vector<T>(n, 4)), sums(3), &p = multiply.x,
                                                                                    &q = multiply.y;
    peer::fill_random(b, 4);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cublasSetStream(blas(), stream));
    CHECK(cusparseSetStream(sparse_library(), stream));
    CHECK(cublasSetPointerMode(blas(), CUBLAS_POINTER_MODE_DEVICE));
    const auto dot = [&](const T *u, const T *v, T *sum) {
        CHECK(pick<T>(cublasSdot, cublasDdot)(blas(), n, u, 1, v, 1, sum));
    };

    const auto start = [&] {
        CHECK(cudaMemset(x, 0, x.bytes()));
        copy(r, b);
        p.fill([given = b.data] __device__(size_t i) { return given[i] / 4; });
        dot(r, p, sums);
    };
    const auto iterate = [&] {
        for (int i = 0; i < iterations; i++) {
            T *rz = sums + i % 2, *next_rz = sums + (i + 1) % 2, *pq = sums + 2;
            multiply();
            dot(p, q, pq);
            advance<T><<<blocks, threads, 0, stream>>>(n, rz, pq, p, q, diagonal, x, r, z);
            dot(r, z, next_rz);
            turn<T><<<blocks, threads, 0, stream>>>(n, next_rz, rz, z, p);
            if (!in_graph && sums.read((i + 1) % 2, 1)[0] == 0) break;
        }
    };
    cudaGraph_t graph;
    cudaGraphExec_t replay = nullptr;
    if (in_graph) {
        start();
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        iterate();
        CHECK(cudaStreamEndCapture(stream, &graph));
        CHECK(cudaGraphInstantiate(&replay, graph));
    }
    const double seconds = peer::device_time(
        start, [&] { in_graph ? CHECK(cudaGraphLaunch(replay, stream)) : iterate(); });
    peer::report(name, seconds / iterations * 1e6, "us", matrix.mismatch(x.read(), b.read()) < 0.9);
}

} // namespace

int main(int argc, char **argv) {
    peer::start(argc, argv);
    for (const int n : {256, 1024, 3001, 8192}) lu<float>(n, 1);
    lu<double>(4096, 1);
    for (const auto &[n, batches] :
         {std::pair{8, 1048576}, {19, 65536}, {32, 65536}, {64, 16384}, {200, 1024}})
        lu<float>(n, batches);
    lu<double>(32, 65536);

    for (const uint32_t side : {256, 2048}) spmv<float>("poisson", SPARSE_POISSON, side);
    spmv<float>("arrow", SPARSE_ARROW, 2048);
    spmv<float>("power-law", SPARSE_POWER_LAW, 1024);
    spmv<float>("band", SPARSE_BAND, 500);
    spmv<double>("poisson", SPARSE_POISSON, 2048);
    for (const bool in_graph : {false, true}) {
        for (const uint32_t side : {256, 777, 2048}) cg<float>(side, in_graph);
        cg<double>(777, in_graph);
    }
    return peer::finish();
}
