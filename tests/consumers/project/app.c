/* Runs the embedded kernel, and then the file named, if any. */
#include "halve.comp.h"
#include "halve.h"

int main(int argc, char **argv) {
    check_halving_on_new_device(&halve_kernel, NULL);
    if (argc > 1) check_halving_on_new_device(NULL, argv[1]);
    return 0;
}
