/* Graphics pipelines that blend premultiplied colour onto the canvas. */
#include "renderer_state.h"

#include <stdlib.h>

static const VkShaderStageFlags STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

struct renderer_pipeline {
    renderer_pipeline *next;
    VkShaderModule vertex, fragment;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline handle;
    uint32_t push_size;
};

static wpl_result create_set(VkDevice device, const wpl_vk_buffer *buffers,
                             renderer_pipeline *pipeline) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding bindings[RENDERER_MAX_BUFFERS];
    uint32_t count = 0;
    for (; count < RENDERER_MAX_BUFFERS && buffers[count].buffer; count++)
        bindings[count] = (VkDescriptorSetLayoutBinding){count, type, 1, STAGES, NULL};
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings};
    TRY_VK(vkCreateDescriptorSetLayout, device, &layout, NULL, &pipeline->set_layout);

    const VkDescriptorPoolSize size = {type, RENDERER_MAX_BUFFERS};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    TRY_VK(vkCreateDescriptorPool, device, &pool, NULL, &pipeline->pool);
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = pipeline->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &pipeline->set_layout};
    TRY_VK(vkAllocateDescriptorSets, device, &set, &pipeline->set);

    for (uint32_t i = 0; i < count; i++) {
        const VkDescriptorBufferInfo range = {buffers[i].buffer, buffers[i].offset,
                                              buffers[i].size};
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = pipeline->set,
                                            .dstBinding = i,
                                            .descriptorCount = 1,
                                            .descriptorType = type,
                                            .pBufferInfo = &range};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return WPL_OK;
}

static wpl_result create_layout(VkDevice device, renderer_pipeline *pipeline) {
    const VkPushConstantRange push = {STAGES, 0, pipeline->push_size};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &pipeline->set_layout,
                                             .pushConstantRangeCount = push.size > 0,
                                             .pPushConstantRanges = &push};
    TRY_VK(vkCreatePipelineLayout, device, &info, NULL, &pipeline->layout);
    return WPL_OK;
}

static wpl_result create_module(VkDevice device, const wpl_embedded_kernel *shader,
                                VkShaderModule *module) {
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader->spirv_size,
                                           .pCode = shader->spirv};
    TRY_VK(vkCreateShaderModule, device, &info, NULL, module);
    return WPL_OK;
}

static VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage,
                                                  VkShaderModule module) {
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main"};
}

static wpl_result create_handle(renderer_state *s, const renderer_pipeline_desc *desc,
                                renderer_pipeline *pipeline) {
    static const VkPipelineVertexInputStateCreateInfo no_input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    static const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    static const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    static const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    /* Alpha is left out, so that the canvas stays opaque. */
    static const VkPipelineColorBlendAttachmentState over = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
    static const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    static const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = WPL_COUNT(changing),
        .pDynamicStates = changing};

    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = desc->topology};
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_info(VK_SHADER_STAGE_VERTEX_BIT, pipeline->vertex),
        stage_info(VK_SHADER_STAGE_FRAGMENT_BIT, pipeline->fragment)};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = WPL_COUNT(stages),
        .pStages = stages,
        .pVertexInputState = desc->vertex_input ? desc->vertex_input : &no_input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipeline->layout,
        .renderPass = s->outside.pass};
    TRY_VK(vkCreateGraphicsPipelines, s->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
    return WPL_OK;
}

renderer_pipeline *renderer_create_pipeline(renderer *r, const renderer_pipeline_desc *desc) {
    renderer_state *s = state_of(r);
    renderer_pipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline) {
        wpl_fail(WPL_ERROR_MEMORY, "out of memory for a pipeline");
        return NULL;
    }
    *pipeline = (renderer_pipeline){.next = s->pipelines, .push_size = desc->push_size};
    s->pipelines = pipeline;
    const bool made = create_module(s->device, desc->vertex, &pipeline->vertex) == WPL_OK &&
                      create_module(s->device, desc->fragment, &pipeline->fragment) == WPL_OK &&
                      create_set(s->device, desc->buffers, pipeline) == WPL_OK &&
                      create_layout(s->device, pipeline) == WPL_OK &&
                      create_handle(s, desc, pipeline) == WPL_OK;
    return made ? pipeline : NULL;
}

void renderer_destroy_pipelines(renderer_state *s) {
    while (s->pipelines) {
        renderer_pipeline *pipeline = s->pipelines;
        s->pipelines = pipeline->next;
        vkDestroyPipeline(s->device, pipeline->handle, NULL);
        vkDestroyPipelineLayout(s->device, pipeline->layout, NULL);
        vkDestroyDescriptorPool(s->device, pipeline->pool, NULL);
        vkDestroyDescriptorSetLayout(s->device, pipeline->set_layout, NULL);
        vkDestroyShaderModule(s->device, pipeline->fragment, NULL);
        vkDestroyShaderModule(s->device, pipeline->vertex, NULL);
        free(pipeline);
    }
}

void renderer_bind(renderer *r, const renderer_pipeline *pipeline, const void *push) {
    vkCmdBindPipeline(r->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    vkCmdBindDescriptorSets(r->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->layout, 0, 1,
                            &pipeline->set, 0, NULL);
    if (pipeline->push_size)
        vkCmdPushConstants(r->commands, pipeline->layout, STAGES, 0, pipeline->push_size, push);
}
