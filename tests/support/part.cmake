# The tests' hosts call Vulkan as most applications do, through the loader's library.
find_library(WARPLINE_VULKAN_LIBRARY NAMES vulkan vulkan-1 HINTS $ENV{VULKAN_SDK}/lib REQUIRED)
target_link_libraries(warpline_test_support PUBLIC ${WARPLINE_VULKAN_LIBRARY})
target_include_directories(warpline_test_support SYSTEM PUBLIC ${WARPLINE_VULKAN_INCLUDE_DIR})
target_compile_definitions(warpline_test_support PUBLIC
    TEST_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/support/kernels")
