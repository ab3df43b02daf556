#include "shim.h"

shim_state shim;

static PFN_vkGetDeviceProcAddr real_get_device_proc_addr;

void shim_reset(void) { shim = (shim_state){.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY}; }

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#define NEXT(name) (shim.replaced.name ? shim.replaced.name : shim.real.name)

#define RESULT_WRAPPER(name, parameters, arguments)                                                \
    static VKAPI_ATTR VkResult VKAPI_CALL shim_##name parameters {                                 \
        return ++shim.calls.name == shim.fail_at.name ? shim.failure : NEXT(name) arguments;       \
    }
SHIM_RESULT_CALLS(RESULT_WRAPPER)

#define VOID_WRAPPER(name, parameters, arguments)                                                  \
    static VKAPI_ATTR void VKAPI_CALL shim_##name parameters {                                     \
        shim.calls.name++;                                                                         \
        NEXT(name) arguments;                                                                      \
    }
SHIM_VOID_CALLS(VOID_WRAPPER)
/* NOLINTEND(bugprone-macro-parentheses) */

static PFN_vkVoidFunction intercept(const char *wanted, PFN_vkVoidFunction real) {
#define INTERCEPT(name, parameters, arguments)                                                     \
    if (real && strcmp(wanted, #name) == 0) {                                                      \
        shim.real.name = (PFN_##name)real;                                                         \
        return (PFN_vkVoidFunction)shim_##name;                                                    \
    }
    SHIM_CALLS(INTERCEPT)
    return real;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name) {
    return intercept(name, real_get_device_proc_addr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL shim_get_instance_proc_addr(VkInstance instance,
                                                                     const char *name) {
    const PFN_vkVoidFunction real = vkGetInstanceProcAddr(instance, name);
    if (strcmp(name, "vkGetDeviceProcAddr") != 0) return intercept(name, real);
    real_get_device_proc_addr = (PFN_vkGetDeviceProcAddr)real;
    return (PFN_vkVoidFunction)get_device_proc_addr;
}
