/* libFuzzer's way in. $FUZZ_TARGET names the target. */
#include "base/str.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const FuzzTarget *target = fuzz_targets;
    while (target->name && !str_equal(target->name, getenv("FUZZ_TARGET")))
        target++;
    REQUIRE(target->name);
    fuzz_run(target, bytes, size);
    return 0;
}
