/* The shapes of cooperative matrices, which two extensions list in nearly the same way. */
#include "physical.h"

#include "util.h"

enum { MOST_LISTED = 4 * WPL_MAX_MATRIX_SHAPES };

static wpl_type component_type(VkComponentTypeNV type) {
    static const wpl_type types[] = {WPL_F16, WPL_F32, WPL_F64, WPL_I8,  WPL_I16, WPL_I32,
                                     WPL_I64, WPL_U8,  WPL_U16, WPL_U32, WPL_U64};
    return (size_t)type < WPL_COUNT(types) ? types[type] : WPL_STRUCT;
}

static void add_shape(wpl_device_info *info, const VkCooperativeMatrixPropertiesNV *listed) {
    const wpl_matrix_shape shape = {listed->MSize, listed->NSize, listed->KSize,
                                    component_type(listed->AType), component_type(listed->CType)};
    if (listed->scope == VK_SCOPE_SUBGROUP_NV && listed->AType == listed->BType &&
        listed->CType == listed->DType && shape.input != WPL_STRUCT &&
        shape.accumulator != WPL_STRUCT && info->matrix_shape_count < WPL_MAX_MATRIX_SHAPES)
        info->matrix_shapes[info->matrix_shape_count++] = shape;
}

#define ENTRY_POINT(offer, name)                                                                   \
    (PFN_##name)(offer)->instance->get_proc_addr((offer)->instance->handle, #name)

static void list_nv_shapes(const wpl_offer *offer, wpl_device_info *info) {
    VkCooperativeMatrixPropertiesNV shapes[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    for (uint32_t i = 0; i < count; i++)
        shapes[i] = (VkCooperativeMatrixPropertiesNV){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_NV};
    const PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesNV list =
        ENTRY_POINT(offer, vkGetPhysicalDeviceCooperativeMatrixPropertiesNV);
    if (!list || list(offer->physical, &count, shapes) < 0) return;
    for (uint32_t i = 0; i < count; i++) add_shape(info, &shapes[i]);
}

#ifdef VK_KHR_cooperative_matrix
static void list_khr_shapes(const wpl_offer *offer, wpl_device_info *info) {
    VkCooperativeMatrixPropertiesKHR shapes[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    for (uint32_t i = 0; i < count; i++)
        shapes[i] = (VkCooperativeMatrixPropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
    const PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
        ENTRY_POINT(offer, vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR);
    if (!list || list(offer->physical, &count, shapes) < 0) return;
    for (const VkCooperativeMatrixPropertiesKHR *from = shapes; from < shapes + count; from++)
        if (!from->saturatingAccumulation)
            add_shape(info, &(VkCooperativeMatrixPropertiesNV){
                                0, NULL, from->MSize, from->NSize, from->KSize, from->AType,
                                from->BType, from->CType, from->ResultType, from->scope});
}
#endif

void wpl_describe_matrices(const wpl_offer *offer, wpl_device_info *info) {
    info->matrix_shape_count = 0;
#ifdef VK_KHR_cooperative_matrix
    if (info->has[WPL_FEATURE_COOPERATIVE_MATRIX]) {
        list_khr_shapes(offer, info);
        return;
    }
#endif
    if (info->has[WPL_FEATURE_COOPERATIVE_MATRIX_NV]) list_nv_shapes(offer, info);
}
