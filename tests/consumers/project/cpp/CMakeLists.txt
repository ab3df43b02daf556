enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options(-Wall -Wextra -Wpedantic)
find_package(Vulkan REQUIRED)

consumer(app_cpp app.cpp Vulkan::Headers)
consumer(comma_locale comma_locale.cpp)
