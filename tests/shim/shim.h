/* Stands between the engine and the driver, behind vkGetInstanceProcAddr. It counts the calls
 * listed here, and lets a test make one fail or replace it:
 *
 *     shim_reset();
 *     shim.replaced.vkQueueSubmit = my_submit;    which may call shim.real.vkQueueSubmit
 *     wpl_device *device = wpl_vk_device_open(&desc, shim_get_instance_proc_addr);
 *
 * Replacing the vkGetPhysicalDevice calls poses as another GPU. One device and one thread at a
 * time. */
#ifndef TESTS_SHIM_H
#define TESTS_SHIM_H

#include <warpline/vulkan.h>

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): they are types */
#define SHIM_CREATE(X, name, info, handle) \
    X(name, (VkDevice d, const info *i, const VkAllocationCallbacks *a, handle *h), (d, i, a, h))
/* NOLINTEND(bugprone-macro-parentheses) */

#define SHIM_RESULT_CALLS(X) \
    SHIM_CREATE(X, vkAllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory) \
    SHIM_CREATE(X, vkCreateBuffer, VkBufferCreateInfo, VkBuffer) \
    SHIM_CREATE(X, vkCreateImage, VkImageCreateInfo, VkImage) \
    SHIM_CREATE(X, vkCreateImageView, VkImageViewCreateInfo, VkImageView) \
    SHIM_CREATE(X, vkCreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule) \
    SHIM_CREATE(X, vkCreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool) \
    SHIM_CREATE(X, vkCreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool) \
    SHIM_CREATE(X, vkCreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool) \
    SHIM_CREATE(X, vkCreateFence, VkFenceCreateInfo, VkFence) \
    SHIM_CREATE(X, vkCreateSemaphore, VkSemaphoreCreateInfo, VkSemaphore) \
    SHIM_CREATE(X, vkCreateSampler, VkSamplerCreateInfo, VkSampler) \
    SHIM_CREATE(X, vkCreatePipelineCache, VkPipelineCacheCreateInfo, VkPipelineCache) \
    SHIM_CREATE(X, vkCreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout) \
    SHIM_CREATE(X, vkCreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout) \
    X(vkCreateInstance, (const VkInstanceCreateInfo *i, const VkAllocationCallbacks *a, VkInstance *h), \
        (i, a, h)) \
    X(vkEnumeratePhysicalDevices, (VkInstance i, uint32_t *n, VkPhysicalDevice *g), (i, n, g)) \
    X(vkEnumerateDeviceExtensionProperties, (VkPhysicalDevice g, const char *l, uint32_t *n, \
        VkExtensionProperties *e), (g, l, n, e)) \
    X(vkCreateDevice, (VkPhysicalDevice g, const VkDeviceCreateInfo *i, const VkAllocationCallbacks *a, \
        VkDevice *d), (g, i, a, d)) \
    X(vkAllocateCommandBuffers, (VkDevice d, const VkCommandBufferAllocateInfo *i, VkCommandBuffer *c), \
        (d, i, c)) \
    X(vkAllocateDescriptorSets, (VkDevice d, const VkDescriptorSetAllocateInfo *i, VkDescriptorSet *s), \
        (d, i, s)) \
    X(vkBeginCommandBuffer, (VkCommandBuffer c, const VkCommandBufferBeginInfo *i), (c, i)) \
    X(vkEndCommandBuffer, (VkCommandBuffer c), (c)) \
    X(vkResetCommandPool, (VkDevice d, VkCommandPool p, VkCommandPoolResetFlags f), (d, p, f)) \
    X(vkResetFences, (VkDevice d, uint32_t n, const VkFence *f), (d, n, f)) \
    X(vkBindImageMemory, (VkDevice d, VkImage i, VkDeviceMemory m, VkDeviceSize o), (d, i, m, o)) \
    X(vkGetQueryPoolResults, (VkDevice d, VkQueryPool p, uint32_t first, uint32_t n, size_t size, \
        void *data, VkDeviceSize stride, VkQueryResultFlags f), (d, p, first, n, size, data, stride, f)) \
    X(vkCreateComputePipelines, (VkDevice d, VkPipelineCache c, uint32_t n, \
        const VkComputePipelineCreateInfo *i, const VkAllocationCallbacks *a, VkPipeline *p), \
        (d, c, n, i, a, p)) \
    X(vkMapMemory, (VkDevice d, VkDeviceMemory m, VkDeviceSize o, VkDeviceSize s, \
        VkMemoryMapFlags f, void **p), (d, m, o, s, f, p)) \
    X(vkBindBufferMemory, (VkDevice d, VkBuffer b, VkDeviceMemory m, VkDeviceSize o), (d, b, m, o)) \
    X(vkQueueSubmit, (VkQueue q, uint32_t n, const VkSubmitInfo *s, VkFence f), (q, n, s, f)) \
    X(vkQueueWaitIdle, (VkQueue q), (q)) \
    X(vkDeviceWaitIdle, (VkDevice d), (d)) \
    X(vkGetFenceStatus, (VkDevice d, VkFence f), (d, f)) \
    X(vkWaitForFences, (VkDevice d, uint32_t n, const VkFence *f, VkBool32 all, uint64_t t), \
        (d, n, f, all, t))

#define SHIM_VOID_CALLS(X) \
    X(vkGetPhysicalDeviceProperties, (VkPhysicalDevice g, VkPhysicalDeviceProperties *p), (g, p)) \
    X(vkGetPhysicalDeviceProperties2, (VkPhysicalDevice g, VkPhysicalDeviceProperties2 *p), (g, p)) \
    X(vkGetPhysicalDeviceFeatures2, (VkPhysicalDevice g, VkPhysicalDeviceFeatures2 *f), (g, f)) \
    X(vkGetPhysicalDeviceMemoryProperties, (VkPhysicalDevice g, VkPhysicalDeviceMemoryProperties *m), \
        (g, m)) \
    X(vkGetPhysicalDeviceQueueFamilyProperties, (VkPhysicalDevice g, uint32_t *n, \
        VkQueueFamilyProperties *f), (g, n, f)) \
    X(vkGetBufferMemoryRequirements, (VkDevice d, VkBuffer b, VkMemoryRequirements *r), (d, b, r)) \
    X(vkGetImageMemoryRequirements, (VkDevice d, VkImage i, VkMemoryRequirements *r), (d, i, r)) \
    X(vkGetDeviceQueue, (VkDevice d, uint32_t family, uint32_t index, VkQueue *q), (d, family, index, q)) \
    X(vkUpdateDescriptorSets, (VkDevice d, uint32_t n, const VkWriteDescriptorSet *w, uint32_t m, \
        const VkCopyDescriptorSet *c), (d, n, w, m, c)) \
    X(vkCmdBindPipeline, (VkCommandBuffer c, VkPipelineBindPoint b, VkPipeline p), (c, b, p)) \
    X(vkCmdBindDescriptorSets, (VkCommandBuffer c, VkPipelineBindPoint b, VkPipelineLayout l, \
        uint32_t first, uint32_t n, const VkDescriptorSet *s, uint32_t m, const uint32_t *o), \
        (c, b, l, first, n, s, m, o)) \
    X(vkCmdPushDescriptorSetKHR, (VkCommandBuffer c, VkPipelineBindPoint b, VkPipelineLayout l, \
        uint32_t set, uint32_t n, const VkWriteDescriptorSet *w), (c, b, l, set, n, w)) \
    X(vkCmdDispatch, (VkCommandBuffer c, uint32_t x, uint32_t y, uint32_t z), (c, x, y, z)) \
    X(vkCmdDispatchIndirect, (VkCommandBuffer c, VkBuffer b, VkDeviceSize o), (c, b, o)) \
    X(vkCmdCopyBuffer, (VkCommandBuffer c, VkBuffer from, VkBuffer to, uint32_t n, \
        const VkBufferCopy *r), (c, from, to, n, r)) \
    X(vkCmdFillBuffer, (VkCommandBuffer c, VkBuffer b, VkDeviceSize o, VkDeviceSize s, uint32_t w), \
        (c, b, o, s, w)) \
    X(vkCmdPipelineBarrier, (VkCommandBuffer c, VkPipelineStageFlags from, VkPipelineStageFlags to, \
        VkDependencyFlags f, uint32_t mn, const VkMemoryBarrier *m, uint32_t bn, \
        const VkBufferMemoryBarrier *b, uint32_t in, const VkImageMemoryBarrier *i), \
        (c, from, to, f, mn, m, bn, b, in, i))
/* clang-format on */

#define SHIM_CALLS(X) SHIM_RESULT_CALLS(X) SHIM_VOID_CALLS(X)

#define SHIM_POINTER(name, parameters, arguments) PFN_##name name;
#define SHIM_COUNTER(name, parameters, arguments) uint64_t name;

typedef struct shim_state {
    struct {
        SHIM_CALLS(SHIM_POINTER)
    } real, replaced;
    struct {
        SHIM_CALLS(SHIM_COUNTER)
    } calls, fail_at; /* the call that brings its count to fail_at returns `failure` */
    VkResult failure;
} shim_state;

extern shim_state shim;

/* Before each device: forgets counts, failures and replacements. */
void shim_reset(void);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL shim_get_instance_proc_addr(VkInstance instance,
                                                                     const char *name);

#endif
