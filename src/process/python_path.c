#include "process/python_path.h"

#include "base/str.h"

#include <stdlib.h>
#include <string.h>

/* Where the module is, to be freed; or NULL. */
static char *find_module(void) {
    static const char *const places[] = {"../share/arena/python", "python", "../../python"};
    char *program = realpath("/proc/self/exe", NULL);
    char *module = NULL;
    for (size_t i = 0; program && !module && i < COUNT_OF(places); i++) {
        char *path = str_format("%.*s/%s/arena.py", (int)(strrchr(program, '/') - program), program,
                                places[i]);
        module = realpath(path, NULL);
        free(path);
    }
    free(program);
    return module;
}

void python_path_extend(void) {
    char *module = find_module();
    if (!module)
        return;
    *strrchr(module, '/') = '\0';
    const char *given = getenv("PYTHONPATH");
    char *path = given && *given ? str_format("%s:%s", given, module) : str_copy(module);
    setenv("PYTHONPATH", path, 1);
    free(path);
    free(module);
}
