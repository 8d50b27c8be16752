#include "cli/flags/judge_flags.h"

#include "base/str.h"
#include "cli/flags/player_flags.h"

const Flag judge_flags[] = {
    {"judge", "PLAYER", "who judges the moves (default: the game's expert, perfect, or a search)"},
    {"tc", "CONTROL", "an outside judge's limit for each position, such as depth=12 or nodes=50k"},
    {"clear-lead", "N", "the score at which an outside judge expects 75% (default 300)"},
    FLAG_OPTION,
    FLAG_MOVE_TIME,
    {0},
};

bool judge_from_args(const Args *args, const Rules *rules, Judge *judge, Error *error) {
    *judge = (Judge){0};
    EntrantSettings settings;
    const char *control = args_text(args, "tc");
    if (!player_flags_settings(args, &settings, error))
        return false;
    if (control && !time_control_parse(control, &settings.control, error))
        return FAIL_WITHIN(error, "--tc: ");
    if (!judge_open(judge, args_text(args, "judge"), rules, &settings, error))
        return false;
    if (!judge->entrant->strategy->outside && (control || args_has(args, "clear-lead")))
        return FAIL_INPUT(error, "--%s is for an outside judge, and %s is built in",
                          control ? "tc" : "clear-lead", judge->entrant->name);
    return args_real(args, "clear-lead", 1e-3, 1e9, &judge->clear_lead, error);
}

char *judge_describe(const Judge *judge) {
    const Entrant *entrant = judge->entrant;
    Text words = {0};
    text_format(&words, "The judge is %s", entrant->name);
    if (time_control_is_set(&entrant->settings.control)) {
        text_add(&words, " at ");
        time_control_write(&entrant->settings.control, &words);
    }
    text_add(&words, str_equal(entrant->spec, "perfect")
                         ? ", which has solved the game: an error throws away a win or a draw."
                         : ". The verdicts are only as good as its play.");
    if (time_control_is_timed(&entrant->settings.control))
        text_add(&words, " On a clock it may judge otherwise the next time.");
    return text_take(&words);
}
