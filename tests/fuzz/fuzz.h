/* Fuzz targets: each feeds any bytes to one family of parsers, and aborts if a promise is broken.
 * `make fuzz` runs them under libFuzzer, and `make test` replays corpus/NAME/ through each. */
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <stdlib.h>

/* `input` may be changed. A NUL follows its `size` bytes. */
typedef void FuzzFunction(char *input, size_t size);

/* clang-format off */
#define EACH_FUZZ_TARGET(TARGET) \
    TARGET(numbers) \
    TARGET(specs) \
    TARGET(positions) \
    TARGET(moves) \
    TARGET(openings) \
    TARGET(mapped_books) \
    TARGET(messages) \
    TARGET(many_server) \
    TARGET(answers) \
    TARGET(uci) \
    TARGET(uci_server) \
    TARGET(gtp) \
    TARGET(gtp_server) \
    TARGET(fastchess) \
    TARGET(suites) \
    TARGET(baselines) \
    TARGET(matches) \
    TARGET(tunings) \
    TARGET(weights) \
    TARGET(checkpoints) \
    TARGET(rows)
/* clang-format on */

#define DECLARE_FUZZ_TARGET(name) FuzzFunction fuzz_##name;
EACH_FUZZ_TARGET(DECLARE_FUZZ_TARGET)

typedef struct {
    const char *name;
    FuzzFunction *function;
} FuzzTarget;

/* Ends with {0}. */
extern const FuzzTarget fuzz_targets[];

void fuzz_run(const FuzzTarget *target, const void *bytes, size_t size);

_Noreturn void fuzz_fail(const char *promise, const char *file, int line);
#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))

/* Cuts the first line off `*rest`, and returns it. */
const char *fuzz_take_line(char **rest);
