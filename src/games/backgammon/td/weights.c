#include "games/backgammon/td/weights.h"

#include "base/output.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are images of memory");

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t size;
    uint64_t checksum;
} Header;

static bool decode(const CheckedFormat *format, const char *bytes, size_t size, void **parsed,
                   Error *error) {
    Header header;
    if (size < sizeof header || memcmp(bytes, format->magic, sizeof header.magic) != 0)
        return FAIL_INPUT(error, "not a %s; arena train makes them", format->name);
    memcpy(&header, bytes, sizeof header);
    size -= sizeof header;
    if (header.version < 1 || header.version > format->version)
        return FAIL_INPUT(error, "a %s of version %u, but this arena reads versions 1 to %u",
                          format->name, header.version, format->version);
    if (size != header.size)
        return FAIL_INPUT(error, "the %s is damaged: it is too %s", format->name,
                          size < header.size ? "short" : "long");
    if (hash_bytes(0, bytes + sizeof header, size) != header.checksum)
        return FAIL_INPUT(error, "the %s is damaged: its checksum is wrong", format->name);
    *parsed = format->parse(&(Contents){header.version, bytes + sizeof header, size});
    return *parsed ||
           FAIL_INPUT(error, "the %s is damaged: its contents do not fit together", format->name);
}

bool contents_take(Contents *contents, void *into, size_t size) {
    if (size > contents->size)
        return false;
    if (into)
        memcpy(into, contents->bytes, size);
    contents->bytes += size;
    contents->size -= size;
    return true;
}

void *checked_file_read(const CheckedFormat *format, const char *path, Error *error) {
    AUTO(Text) bytes = {0};
    void *parsed = NULL;
    if (file_read(path, format->most_size, &bytes, error) &&
        !decode(format, text_string(&bytes), bytes.length, &parsed, error))
        error_prefix(error, "%s: ", path);
    return parsed;
}

bool checked_file_write(const CheckedFormat *format, const char *path, const Piece *pieces,
                        size_t count, Error *error) {
    Header header = {.version = format->version};
    AUTO(Text) bytes = {0};
    text_add_bytes(&bytes, &header, sizeof header);
    for (size_t i = 0; i < count; i++)
        text_add_bytes(&bytes, pieces[i].bytes, pieces[i].size);
    memcpy(header.magic, format->magic, sizeof header.magic);
    header.size = (uint32_t)(bytes.length - sizeof header);
    header.checksum = hash_bytes(0, bytes.bytes + sizeof header, header.size);
    memcpy(bytes.bytes, &header, sizeof header);
    AUTO_FREE char *name = str_format("a %s", format->name);
    const FileKind kind = {name, format->magic, .updated = true};
    return output_write(path, &kind, bytes.bytes, bytes.length, error);
}

const Shape shape_of_version_1 = {.widths = {{256, 32}, {256, 32}}};

size_t shape_depth(const Shape *shape, Stage stage) {
    size_t depth = 0;
    while (depth < LAYERS_MAX && shape->widths[stage][depth])
        depth++;
    return depth;
}

bool shape_is_valid(const Shape *shape) {
    bool valid = shape->has_bearoff <= 1;
    for (Stage stage = 0; stage < STAGES; stage++) {
        const size_t depth = shape_depth(shape, stage);
        valid &= depth >= 2;
        for (size_t i = 0; i < LAYERS_MAX; i++) {
            const size_t width = shape->widths[stage][i];
            valid &= width <= (i < depth ? WIDTH_MAX : 0) &&
                     width % (i == 0 ? FIRST_WIDTH_STEP : WIDTH_STEP) == 0;
        }
    }
    return valid;
}

static int16_t *take(Weights *weights, size_t count) {
    weights->count += count;
    return weights->numbers ? weights->numbers + weights->count - count : NULL;
}

Weights weights_at(const Shape *shape, int16_t *numbers) {
    Weights weights = {.shape = *shape, .numbers = numbers};
    for (Stage stage = 0; stage < STAGES; stage++) {
        Net *net = &weights.nets[stage];
        size_t inputs = net->width = shape->widths[stage][0];
        net->board = take(&weights, BOARD_ROWS * inputs);
        net->features = take(&weights, FEATURES * inputs);
        net->bias = take(&weights, inputs);
        net->later_count = shape_depth(shape, stage) - 1;
        for (size_t i = 0; i < net->later_count; i++) {
            Layer *layer = &net->later[i];
            *layer = (Layer){.inputs = inputs, .width = shape->widths[stage][i + 1]};
            layer->factors = take(&weights, inputs * layer->width);
            layer->bias = take(&weights, layer->width);
            inputs = layer->width;
        }
        net->output = (Layer){.inputs = inputs, .width = OUTPUTS};
        net->output.factors = take(&weights, OUTPUTS * inputs);
        net->output.bias = take(&weights, 16); /* with zeros to fill a vector */
    }
    weights.screen = (Screen *)take(&weights, sizeof(Screen) / sizeof(int16_t));
    return weights;
}

size_t weights_size(const Shape *shape) {
    return weights_at(shape, NULL).count * sizeof(int16_t);
}

static void *parse(Contents *contents) {
    Shape shape = shape_of_version_1;
    if ((contents->version > 1 && !contents_take(contents, &shape, sizeof shape)) ||
        !shape_is_valid(&shape) || contents->size != weights_size(&shape))
        return NULL;
    struct {
        Weights weights;
        alignas(32) int16_t numbers[];
    } *block = memory_new_aligned(sizeof *block + contents->size);
    block->weights = weights_at(&shape, block->numbers);
    contents_take(contents, block->numbers, contents->size);
    return block;
}

/* The version covers the meaning of every input. */
static const CheckedFormat weights_format = {"weights file", "ARENA-TD", 2, 16 << 20, parse};

Weights *weights_read(const char *path, Error *error) {
    Weights *weights = checked_file_read(&weights_format, path, error);
    if (!weights && str_equal(strrchr(path, '.'), CHECKPOINT_SUFFIX))
        error_append(error, "; leave off " CHECKPOINT_SUFFIX " to name the weights");
    return weights;
}

#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\n" #name "_file: .incbin \"data/" #name ".weights\"\n" #name     \
            "_file_end:\n.popsection");                                                            \
    __attribute__((visibility("hidden"))) extern const char name##_file[], name##_file_end[]

EMBED(td);
EMBED(td2);

Weights *weights_built_in(BuiltInNet net, Error *error) {
    const char *start = net == NET_TD ? td_file : td2_file;
    const char *end = net == NET_TD ? td_file_end : td2_file_end;
    void *weights = NULL;
    if (!decode(&weights_format, start, (uintptr_t)end - (uintptr_t)start, &weights, error))
        error_prefix(error, "the built-in weights: ");
    return weights;
}

bool weights_save(const char *path, const Weights *weights, Error *error) {
    Shape shape = weights->shape;
    const Piece pieces[] = {{&shape, sizeof shape},
                            {weights->numbers, weights->count * sizeof(int16_t)}};
    return checked_file_write(&weights_format, path, pieces, COUNT_OF(pieces), error);
}

uint64_t weights_hash(uint64_t hash, const Weights *weights) {
    if (memcmp(&weights->shape, &shape_of_version_1, sizeof(Shape)) != 0)
        hash = hash_bytes(hash, &weights->shape, sizeof(Shape));
    return hash_bytes(hash, weights->numbers, weights->count * sizeof(int16_t));
}
