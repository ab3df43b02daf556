/* The CPU's libraries are loaded when first needed, not linked: OpenBLAS starts a thread for each
 * core as it loads, which every other command of the program would pay for. */
#include "cpu.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

static const char *const files[] = {"libopenblas.dll", "libfftw3f-3.dll"};

static cpu_function find(const char *file, const char *name) {
    const HMODULE library = LoadLibraryA(file);
    return library ? (cpu_function)GetProcAddress(library, name) : NULL;
}
#else
#include <dlfcn.h>

#ifdef __APPLE__
static const char *const files[] = {"libopenblas.dylib", "libfftw3f_omp.dylib"};
#else
static const char *const files[] = {"libopenblas.so.0", "libfftw3f_omp.so.3"};
#endif

static cpu_function find(const char *file, const char *name) {
    void *library = dlopen(file, RTLD_LAZY);
    void *symbol = library ? dlsym(library, name) : NULL;
    cpu_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}
#endif

cpu_function cpu_lookup(cpu_library library, const char *name) {
    const char *setting = getenv("WARPLINE_CPU_LIBRARIES");
    return setting && strcmp(setting, "0") == 0 ? NULL : find(files[library], name);
}

void cpu_describe(char *text, size_t size) {
#ifdef _OPENMP
    const int threads = omp_get_max_threads();
#else
    const int threads = 1;
#endif
    snprintf(text, size, "%d threads, OpenMP%s%s", threads,
             cpu_lookup(CPU_OPENBLAS, "cblas_sgemm") ? ", OpenBLAS" : "",
             cpu_lookup(CPU_FFTW, "fftwf_execute") ? ", FFTW" : "");
}
