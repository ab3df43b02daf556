find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED epoxy)
pkg_get_variable(has_egl epoxy epoxy_has_egl)

set(libraries ${EPOXY_LINK_LIBRARIES})
if(UNIX)
    list(APPEND libraries m)
endif()

warpline_glob(sources *.c)
warpline_library(warpline_legacy_gl DESCRIPTION "GPU computing with OpenGL fragment shaders"
    SOURCES ${sources} LINK ${libraries})
target_include_directories(warpline_legacy_gl_objects SYSTEM PRIVATE ${EPOXY_INCLUDE_DIRS})
target_compile_definitions(warpline_legacy_gl_objects PRIVATE LGL_HAS_EGL=$<BOOL:${has_egl}>)

warpline_glob(shaders ${PROJECT_SOURCE_DIR}/shaders/legacy/*)
warpline_embed_texts(warpline_legacy_gl_objects glsl_legacy ${PROJECT_SOURCE_DIR}/shaders/legacy
    ${shaders})
