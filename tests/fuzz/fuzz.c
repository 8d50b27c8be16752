#include "fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

#define LIST(name) {#name, fuzz_##name},
const FuzzTarget fuzz_targets[] = {EACH_FUZZ_TARGET(LIST){0}};

void fuzz_run(const FuzzTarget *target, const void *bytes, size_t size) {
    char *input = memory_new(size + 1, 1); /* no larger, so that a read past its end is seen */
    memcpy(input, bytes, size);
    target->function(input, size);
    free(input);
}

void fuzz_fail(const char *promise, const char *file, int line) {
    fprintf(stderr, "%s:%d: broken: %s\n", file, line, promise);
    abort();
}

const char *fuzz_take_line(char **rest) {
    char *line = *rest;
    *rest += strcspn(line, "\n");
    if (**rest)
        *(*rest)++ = '\0';
    return line;
}
