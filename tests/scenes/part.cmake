# Its kernels launch kernels.
if(TARGET peer_mandelbrot)
    set_target_properties(peer_mandelbrot PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endif()
