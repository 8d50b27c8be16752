#include "process/effort.h"

#include <math.h>

EffortMeter effort_begin(pid_t group) {
    const Usage program = usage_of_group(group);
    return (EffortMeter){group, program, usage_of_this_thread()};
}

double effort_end(const EffortMeter *meter, double seconds) {
    const Usage thread = usage_of_this_thread();
    const Usage program = usage_of_group(meter->group);
    const double ran =
        meter->group ? program.ran - meter->program.ran : thread.ran - meter->thread.ran;
    const double waited =
        thread.waited - meter->thread.waited + fmax(0, program.waited - meter->program.waited);
    return fmin(seconds, fmax(0, fmax(ran, seconds - waited)));
}
