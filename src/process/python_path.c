#include "process/python_path.h"

#include "base/str.h"

#include <stdlib.h>
#include <string.h>

char *python_path_folder(void) {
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
    if (module)
        *strrchr(module, '/') = '\0';
    return module;
}

void python_path_extend(void) {
    char *module = python_path_folder();
    if (!module)
        return;
    const char *given = getenv("PYTHONPATH");
    char *path = given && *given ? str_format("%s:%s", given, module) : str_copy(module);
    setenv("PYTHONPATH", path, 1);
    free(path);
    free(module);
}
