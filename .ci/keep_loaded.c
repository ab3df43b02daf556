/* Preloaded under LeakSanitizer, which cannot tell a driver's memory from ours once it is unloaded.
 */
int dlclose(void *library) {
    (void)library;
    return 0;
}
