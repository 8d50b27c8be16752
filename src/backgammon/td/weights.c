#include "backgammon/td/weights.h"

#include "backgammon/td/checked_file.h"
#include "base/str.h"

/* The version covers the shape of the nets and the meaning of every input. */
static const SealedFormat format = {"weights file", "ARENA-TD", 1, sizeof(Weights),
                                    sizeof(Weights)};

__asm__(".pushsection .rodata\n"
        "built_in_weights: .incbin \"data/td.weights\"\n"
        "built_in_weights_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char built_in_weights[], built_in_weights_end[];

static bool read_file(const char *path, Weights *weights, Error *error) {
    if (checked_file_read(&format, path, weights, error) > 0)
        return true;
    if (str_equal(strrchr(path, '.'), CHECKPOINT_SUFFIX))
        error_append(error, "; leave off " CHECKPOINT_SUFFIX " to name the weights");
    return false;
}

bool weights_load(const char *path, Weights *weights, Error *error) {
    if (path)
        return read_file(path, weights, error);
    const size_t size = (uintptr_t)built_in_weights_end - (uintptr_t)built_in_weights;
    return checked_file_open(&format, built_in_weights, size, weights, error) > 0 ||
           FAIL_WITHIN(error, "the built-in weights: ");
}

bool weights_save(const char *path, const Weights *weights, Error *error) {
    return checked_file_write(&format, path, weights, sizeof *weights, error);
}
