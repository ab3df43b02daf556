// cuFFT and VkFFT (its CUDA back end) on the cases of `warpline bench fft`, out of place.
#include "../../demos/cli/bench/fft_cases.h"
#include "peer.cuh"

#include <cufftXt.h>

#if __has_include(<vkFFT.h>)
#define VKFFT_BACKEND 1
#include <vkFFT.h>
#endif

#include <cmath>

template <class T> struct transform {
    const fft_case &c;
    int rank = fft_case_rank(&c);
    size_t size = fft_case_size(&c), bins = fft_case_bins(&c), batch = c.points / size;
    size_t parts = c.real ? 1 : 2;
    peer::array<T> input{batch * size * parts}, output{batch * bins * 2};

    explicit transform(const fft_case &c) : c(c) { peer::fill_random(input, 1); }

    // The last array's first bin is the sum of its points.
    void report(const std::string &name, double seconds) {
        const size_t first = (batch - 1) * size * parts;
        double sum = 0;
        for (size_t i = 0; i < size; i++) sum += peer::random_signed(1, first + i * parts);
        const double got = output.read((batch - 1) * bins * 2, 1)[0];
        peer::report(name, seconds * 1e6, "us", std::abs(got - sum) < 1e-4 * std::sqrt(size));
        CHECK(cudaMemset(output, 0, output.bytes()));
    }

    void time_cufft(const std::string &name) {
        int shape[] = {int(c.shape[0]), int(c.shape[1]), int(c.shape[2])};
        const cufftType type = c.f64    ? (c.real ? CUFFT_D2Z : CUFFT_Z2Z)
                               : c.real ? CUFFT_R2C
                                        : CUFFT_C2C;
        cufftHandle plan;
        CHECK(cufftPlanMany(&plan, rank, shape, nullptr, 1, 0, nullptr, 1, 0, type, int(batch)));
        report(name,
               peer::device_time([&] { CHECK(cufftXtExec(plan, input, output, CUFFT_FORWARD)); }));
        CHECK(cufftDestroy(plan));
    }

#ifdef VKFFT_BACKEND
    void time_vkfft(const std::string &name) {
        CUdevice device;
        CHECK(cuDeviceGet(&device, 0));
        void *from = input.data, *to = output.data;
        uint64_t from_size = input.bytes(), to_size = output.bytes();
        VkFFTConfiguration plan = {};
        plan.FFTdim = rank;
        for (int axis = 0; axis < rank; axis++) plan.size[axis] = c.shape[rank - 1 - axis];
        plan.numberBatches = batch;
        plan.performR2C = c.real;
        plan.doublePrecision = c.f64;
        plan.makeForwardPlanOnly = 1;
        plan.device = &device;
        plan.isInputFormatted = 1;
        // By default it takes real rows to be padded.
        for (uint64_t axis = 0, stride = 1; axis < 3; axis++)
            plan.inputBufferStride[axis] = stride *= std::max<uint64_t>(plan.size[axis], 1);
        plan.inputBuffer = &from;
        plan.inputBufferSize = &from_size;
        plan.buffer = &to;
        plan.bufferSize = &to_size;
        VkFFTApplication application = {};
        VkFFTLaunchParams launch = {};
        if (initializeVkFFT(&application, plan) != VKFFT_SUCCESS) {
            std::fprintf(stderr, "%s: no plan\n", name.c_str());
            return;
        }
        report(name, peer::device_time([&] { CHECK(VkFFTAppend(&application, -1, &launch)); }));
        deleteVkFFT(&application);
    }
#else
    void time_vkfft(const std::string &name) {
        std::fprintf(stderr, "%s: not built\n", name.c_str());
    }
#endif
};

template <class T> void time_case(const fft_case &c) {
    const std::string name = std::string("fft/") + c.name;
    const bool by_cufft = peer::wanted(name + "/cuFFT"), by_vkfft = peer::wanted(name + "/VkFFT");
    if (!by_cufft && !by_vkfft) return;
    transform<T> job(c);
    if (by_cufft) job.time_cufft(name + "/cuFFT");
    if (by_vkfft) job.time_vkfft(name + "/VkFFT");
}

int main(int argc, char **argv) {
    peer::start(argc, argv);
    for (const fft_case &c : FFT_CASES) c.f64 ? time_case<double>(c) : time_case<float>(c);
    return peer::finish();
}
