// A host whose C and C++ locales write one half as 0,5. GLSL still means 0.5, and the locale stays.
#include "../halve.h"

#include <clocale>
#include <locale>

static bool has_decimal_comma() {
    return *std::localeconv()->decimal_point == ',' &&
           std::use_facet<std::numpunct<char>>(std::locale()).decimal_point() == ',';
}

static void check_expression(wpl_device *gpu) {
    float value = 1000;
    wpl_buffer_desc desc{};
    desc.size = sizeof value;
    desc.data = &value;
    wpl_map_desc map{};
    map.output = wpl_buffer_create(gpu, &desc);
    map.count = 1;
    map.expression.glsl = "1.25e1 * x + 0.125 + a";
    map.expression.arrays[0] = {"x", map.output, WPL_F32};
    map.expression.values[0] = wpl_f32("a", 0.25F);
    wpl_map(wpl_device_stream(gpu), &map);
    CHECK(wpl_read(wpl_device_stream(gpu), map.output, 0, &value, sizeof value) == WPL_OK);
    CHECK(value == 12500.375F);
}

int main(int argc, char **argv) {
    std::locale::global(std::locale(""));
    CHECK(argc == 2 && has_decimal_comma());
    wpl_device *gpu = wpl_device_open(nullptr);
    check_halving(gpu, nullptr, argv[1]);
    check_expression(gpu);
    wpl_device_close(gpu);
    CHECK(has_decimal_comma());
}
