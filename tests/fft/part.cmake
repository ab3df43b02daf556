# FFTW in long double is the truth, and FFTW in the tested precision sets the error allowed.
pkg_check_modules(FFTW_PRECISIONS REQUIRED IMPORTED_TARGET fftw3f fftw3 fftw3l)
target_link_libraries(test_fft PRIVATE PkgConfig::FFTW_PRECISIONS)
target_link_libraries(test_ocean PRIVATE PkgConfig::FFTW_PRECISIONS)

# VkFFT compiles its kernels at run time. The baseline's target is made later, by tests/peers.
if(WARPLINE_BUILD_PEERS)
    cmake_language(DEFER CALL target_link_libraries peer_fft PRIVATE CUDA::nvrtc CUDA::cuda_driver)
endif()
