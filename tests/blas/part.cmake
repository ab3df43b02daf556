pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
target_link_libraries(test_gemm PRIVATE PkgConfig::OPENBLAS)
target_link_libraries(test_blas_vectors PRIVATE PkgConfig::OPENBLAS)
