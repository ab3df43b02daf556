/* plugin_host PLUGIN KERNEL...: loads, runs and unloads the plug-in once for each kernel.
 * After each round, prints whether the engine is still loaded, the number of open files and
 * threads, and the heap in use. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    while (folder && readdir(folder)) count++;
    if (folder) closedir(folder);
    return count;
}

static int is_mapped(const char *name) {
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[4096];
    int found = 0;
    while (maps && fgets(line, sizeof line, maps)) found |= strstr(line, name) != NULL;
    if (maps) fclose(maps);
    return found;
}

int main(int argc, char **argv) {
    for (int round = 2; round < argc; round++) {
        void *plugin = dlopen(argv[1], RTLD_NOW);
        void *symbol = plugin ? dlsym(plugin, "plugin_run") : NULL;
        if (!symbol) return fprintf(stderr, "%s\n", dlerror()) > 0;
        void (*run)(const char *);
        memcpy(&run, &symbol, sizeof run);
        run(argv[round]);
        dlclose(plugin);
        printf("%d %d %d %zu\n", is_mapped("libwarpline.so") || is_mapped(argv[1]),
               count_entries("/proc/self/fd"), count_entries("/proc/self/task"),
               mallinfo2().uordblks);
    }
    return 0;
}
