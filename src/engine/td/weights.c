#include "engine/td/weights.h"

#include "engine/td/sealed.h"

/* The version covers the shape of the nets and the meaning of every input. */
static const SealedFormat format = {"weights file", "ARENA-TD", 1, sizeof(Weights),
                                    sizeof(Weights)};

__asm__(".pushsection .rodata\n"
        "built_in_weights: .incbin \"data/td.weights\"\n"
        "built_in_weights_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char built_in_weights[], built_in_weights_end[];

bool weights_load(const char *path, Weights *weights, Error *error) {
    if (path)
        return sealed_read(&format, path, weights, error) > 0;
    const size_t size = (uintptr_t)built_in_weights_end - (uintptr_t)built_in_weights;
    return sealed_open(&format, built_in_weights, size, weights, error) > 0 ||
           FAIL_WITHIN(error, "the built-in weights: ");
}

bool weights_save(const char *path, const Weights *weights, Error *error) {
    return sealed_write(&format, path, weights, sizeof *weights, error);
}
