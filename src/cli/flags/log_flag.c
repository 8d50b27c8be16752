#include "cli/flags/log_flag.h"

#include "cli/output.h"
#include "process/spawner.h"

bool log_flag_open(const Args *args, Error *error) {
    if (!args_has(args, "log"))
        return true;
    LogFile *log =
        args_check_output(args, "log", error) ? log_file_open(args_text(args, "log"), error) : NULL;
    spawner_set_log(args->spawner, log);
    return log != NULL;
}

void log_flag_close(const Args *args) {
    Error error;
    if (!log_file_close(spawner_log(args->spawner), &error))
        output_warning("%s", error.message);
}
