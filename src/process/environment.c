#include "process/environment.h"

#include "base/str.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void environment_filter(const char *const *patterns, bool keep) {
    char **kept = environ;
    for (char **variable = environ; *variable; variable++) {
        bool matches = false;
        for (size_t i = 0; patterns[i]; i++)
            matches |= fnmatch(patterns[i], *variable, 0) == 0;
        if (matches == keep)
            *kept++ = *variable;
    }
    *kept = NULL;
}

char *environment_python_folder(void) {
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

void environment_add_python(void) {
    char *module = environment_python_folder();
    if (!module)
        return;
    const char *given = getenv("PYTHONPATH");
    char *path = given && *given ? str_format("%s:%s", given, module) : str_copy(module);
    setenv("PYTHONPATH", path, 1);
    free(path);
    free(module);
}
