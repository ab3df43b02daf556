// The same from C++, with every header of the engine's.
#include <warpline/gl.h>
#include <warpline/vulkan.h>

#include "../halve.h"
#include "halve.comp.h"

#include <memory>

int main(int argc, char **argv) {
    const std::unique_ptr<wpl_device, decltype(&wpl_device_close)> gpu(wpl_device_open(nullptr),
                                                                       wpl_device_close);
    check_halving(gpu.get(), &halve_kernel, nullptr);
    if (argc > 1) check_halving(gpu.get(), nullptr, argv[1]);
    CHECK(wpl_vk_get_handles(gpu.get()).device != VK_NULL_HANDLE);
    CHECK(wpl_gl_get_info(nullptr) == nullptr);
}
