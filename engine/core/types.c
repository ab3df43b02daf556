/* The tables behind wpl_type and wpl_format. */
#include "types.h"

static const struct {
    const char *name;
    uint32_t size;
} types[] = {
    [WPL_F32] = {"f32", 4},         [WPL_U32] = {"u32", 4},       [WPL_I32] = {"i32", 4},
    [WPL_F64] = {"f64", 8},         [WPL_U64] = {"u64", 8},       [WPL_I64] = {"i64", 8},
    [WPL_F16] = {"f16", 2},         [WPL_U16] = {"u16", 2},       [WPL_I16] = {"i16", 2},
    [WPL_U8] = {"u8", 1},           [WPL_I8] = {"i8", 1},         [WPL_BOOL] = {"bool", 4},
    [WPL_ADDRESS] = {"address", 8}, [WPL_STRUCT] = {"struct", 0},
};

const char *wpl_type_name(wpl_type type) {
    return (size_t)type < WPL_COUNT(types) ? types[type].name : "an unknown type";
}

uint32_t wpl_type_size(wpl_type type) {
    return (size_t)type < WPL_COUNT(types) ? types[type].size : 0;
}

const char *wpl_version(void) { return WPL_VERSION; }

#define FORMAT(tag, vulkan, ...) [WPL_FORMAT_##tag] = {{__VA_ARGS__}, VK_FORMAT_##vulkan}
static const struct {
    wpl_format_info info;
    VkFormat vulkan;
} formats[WPL_FORMAT_ANY] = {
    FORMAT(RGBA8, R8G8B8A8_UNORM, "rgba8", 4, 4, WPL_U8, WPL_F32),
    FORMAT(RG8, R8G8_UNORM, "rg8", 2, 2, WPL_U8, WPL_F32),
    FORMAT(R8, R8_UNORM, "r8", 1, 1, WPL_U8, WPL_F32),
    FORMAT(BGRA8, B8G8R8A8_UNORM, "bgra8", 4, 4, WPL_U8, WPL_F32),
    FORMAT(RGBA8_SNORM, R8G8B8A8_SNORM, "rgba8_snorm", 4, 4, WPL_I8, WPL_F32),
    FORMAT(RGBA16, R16G16B16A16_UNORM, "rgba16", 8, 4, WPL_U16, WPL_F32),
    FORMAT(RG16, R16G16_UNORM, "rg16", 4, 2, WPL_U16, WPL_F32),
    FORMAT(R16, R16_UNORM, "r16", 2, 1, WPL_U16, WPL_F32),
    FORMAT(RGB10_A2, A2B10G10R10_UNORM_PACK32, "rgb10_a2", 4, 4, WPL_U32, WPL_F32),
    FORMAT(R11F_G11F_B10F, B10G11R11_UFLOAT_PACK32, "r11f_g11f_b10f", 4, 3, WPL_U32, WPL_F32),
    FORMAT(RGBA16F, R16G16B16A16_SFLOAT, "rgba16f", 8, 4, WPL_F16, WPL_F32),
    FORMAT(RG16F, R16G16_SFLOAT, "rg16f", 4, 2, WPL_F16, WPL_F32),
    FORMAT(R16F, R16_SFLOAT, "r16f", 2, 1, WPL_F16, WPL_F32),
    FORMAT(RGBA32F, R32G32B32A32_SFLOAT, "rgba32f", 16, 4, WPL_F32, WPL_F32),
    FORMAT(RG32F, R32G32_SFLOAT, "rg32f", 8, 2, WPL_F32, WPL_F32),
    FORMAT(R32F, R32_SFLOAT, "r32f", 4, 1, WPL_F32, WPL_F32),
    FORMAT(RGBA32UI, R32G32B32A32_UINT, "rgba32ui", 16, 4, WPL_U32, WPL_U32),
    FORMAT(RG32UI, R32G32_UINT, "rg32ui", 8, 2, WPL_U32, WPL_U32),
    FORMAT(R32UI, R32_UINT, "r32ui", 4, 1, WPL_U32, WPL_U32),
    FORMAT(RGBA16UI, R16G16B16A16_UINT, "rgba16ui", 8, 4, WPL_U16, WPL_U32),
    FORMAT(R16UI, R16_UINT, "r16ui", 2, 1, WPL_U16, WPL_U32),
    FORMAT(RGBA8UI, R8G8B8A8_UINT, "rgba8ui", 4, 4, WPL_U8, WPL_U32),
    FORMAT(R8UI, R8_UINT, "r8ui", 1, 1, WPL_U8, WPL_U32),
    FORMAT(RGBA32I, R32G32B32A32_SINT, "rgba32i", 16, 4, WPL_I32, WPL_I32),
    FORMAT(RG32I, R32G32_SINT, "rg32i", 8, 2, WPL_I32, WPL_I32),
    FORMAT(R32I, R32_SINT, "r32i", 4, 1, WPL_I32, WPL_I32),
    FORMAT(RGBA16I, R16G16B16A16_SINT, "rgba16i", 8, 4, WPL_I16, WPL_I32),
    FORMAT(RGBA8I, R8G8B8A8_SINT, "rgba8i", 4, 4, WPL_I8, WPL_I32),
    FORMAT(SRGB8_A8, R8G8B8A8_SRGB, "srgb8_a8", 4, 4, WPL_U8, WPL_F32),
};

const wpl_format_info *wpl_format_get_info(wpl_format format) {
    return (size_t)format < WPL_COUNT(formats) ? &formats[format].info : NULL;
}

VkFormat wpl_format_to_vulkan(wpl_format format) { return formats[format].vulkan; }

wpl_format wpl_format_from_vulkan(VkFormat vulkan) {
    size_t format = 0;
    while (format < WPL_COUNT(formats) && formats[format].vulkan != vulkan) format++;
    return (wpl_format)format;
}
