/* What depends on the window's size: the canvas and the swapchain. */
#include "renderer_state.h"

enum { MAX_SURFACE_FORMATS = 128 };

static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/* Between frames the canvas is the source of copies. */
wpl_result renderer_create_pass(renderer_state *s) {
    const VkAttachmentDescription canvas = {.format = CANVAS_FORMAT,
                                            .samples = VK_SAMPLE_COUNT_1_BIT,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                            .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    const VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    const VkSubpassDependency dependencies[] = {
        {.srcSubpass = VK_SUBPASS_EXTERNAL,
         .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
         .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         .dstAccessMask =
             VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        {.dstSubpass = VK_SUBPASS_EXTERNAL,
         .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
         .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
         .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT}};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &canvas,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = WPL_COUNT(dependencies),
                                         .pDependencies = dependencies};
    TRY_VK(vkCreateRenderPass, s->device, &info, NULL, &s->outside.pass);
    return WPL_OK;
}

static wpl_result create_canvas(renderer_state *s, VkExtent2D extent) {
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = CANVAS_FORMAT,
                                     .extent = {extent.width, extent.height, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    TRY_VK(vkCreateImage, s->device, &image, NULL, &s->canvas);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(s->device, s->canvas, &needs);
    WPL_TRY(renderer_allocate(s, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &s->canvas_memory));
    TRY_VK(vkBindImageMemory, s->device, s->canvas, s->canvas_memory, 0);

    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = s->canvas,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = CANVAS_FORMAT,
                                        .subresourceRange = WHOLE_IMAGE};
    TRY_VK(vkCreateImageView, s->device, &view, NULL, &s->canvas_view);
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = s->outside.pass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &s->canvas_view,
                                                 .width = extent.width,
                                                 .height = extent.height,
                                                 .layers = 1};
    TRY_VK(vkCreateFramebuffer, s->device, &framebuffer, NULL, &s->framebuffer);
    return WPL_OK;
}

/* The canvas holds what the screen should show, so an sRGB format would encode it twice. */
static wpl_result choose_format(renderer_state *s, VkSurfaceFormatKHR *chosen) {
    VkSurfaceFormatKHR formats[MAX_SURFACE_FORMATS];
    uint32_t count = MAX_SURFACE_FORMATS;
    TRY_VK(vkGetPhysicalDeviceSurfaceFormatsKHR, s->outside.host.handles.physical_device,
           s->surface, &count, formats);
    *chosen = formats[0];
    for (uint32_t i = 0; i < count; i++)
        if (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM || formats[i].format == CANVAS_FORMAT)
            *chosen = formats[i];
    return WPL_OK;
}

static wpl_result create_swapchain(renderer_state *s, VkExtent2D extent) {
    VkSurfaceFormatKHR format;
    WPL_TRY(choose_format(s, &format));
    VkSurfaceCapabilitiesKHR surface;
    TRY_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, s->outside.host.handles.physical_device,
           s->surface, &surface);
    s->swapchain_extent =
        surface.currentExtent.width == UINT32_MAX ? extent : surface.currentExtent;
    const VkCompositeAlphaFlagsKHR alphas = surface.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = s->surface,
        .minImageCount = surface.minImageCount + (surface.minImageCount != surface.maxImageCount),
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = s->swapchain_extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = (VkCompositeAlphaFlagBitsKHR)(alphas & (~alphas + 1)), /* opaque first */
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE};
    TRY_VK(vkCreateSwapchainKHR, s->device, &info, NULL, &s->swapchain);

    uint32_t count = 0;
    TRY_VK(vkGetSwapchainImagesKHR, s->device, s->swapchain, &count, NULL);
    if (count > MAX_SWAPCHAIN_IMAGES) return wpl_fail(WPL_ERROR_LIMIT, "too many window images");
    TRY_VK(vkGetSwapchainImagesKHR, s->device, s->swapchain, &count, s->images);
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < count; i++)
        TRY_VK(vkCreateSemaphore, s->device, &semaphore, NULL, &s->presentable[i]);
    return WPL_OK;
}

void renderer_destroy_target(renderer_state *s) {
    if (s->swapchain) vkDestroySwapchainKHR(s->device, s->swapchain, NULL);
    for (uint32_t i = 0; i < MAX_SWAPCHAIN_IMAGES; i++) {
        vkDestroySemaphore(s->device, s->presentable[i], NULL);
        s->presentable[i] = VK_NULL_HANDLE;
    }
    vkDestroyFramebuffer(s->device, s->framebuffer, NULL);
    vkDestroyImageView(s->device, s->canvas_view, NULL);
    vkDestroyImage(s->device, s->canvas, NULL);
    vkFreeMemory(s->device, s->canvas_memory, NULL);
    s->swapchain = VK_NULL_HANDLE;
    s->framebuffer = VK_NULL_HANDLE;
    s->canvas_view = VK_NULL_HANDLE;
    s->canvas = VK_NULL_HANDLE;
    s->canvas_memory = VK_NULL_HANDLE;
}

wpl_result renderer_resize(renderer_state *s, VkExtent2D extent) {
    renderer_finish(&s->outside);
    renderer_destroy_target(s);
    s->outside.extent = extent;
    s->swapchain_stale = false;
    WPL_TRY(create_canvas(s, extent));
    return s->surface ? create_swapchain(s, extent) : WPL_OK;
}

void renderer_copy_to_window(renderer_state *s, uint32_t image) {
    VkCommandBuffer commands = s->outside.commands;
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = s->images[image],
                                    .subresourceRange = WHOLE_IMAGE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, NULL, 0, NULL, 1, &barrier);

    const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkExtent2D from = s->outside.extent, to = s->swapchain_extent;
    const VkImageBlit whole = {.srcSubresource = colour,
                               .srcOffsets[1] = {(int32_t)from.width, (int32_t)from.height, 1},
                               .dstSubresource = colour,
                               .dstOffsets[1] = {(int32_t)to.width, (int32_t)to.height, 1}};
    vkCmdBlitImage(commands, s->canvas, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, barrier.image,
                   barrier.newLayout, 1, &whole, VK_FILTER_NEAREST);

    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
