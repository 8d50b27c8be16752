# shellcheck shell=bash
# Bash completion for arena. The build adds _arena_words, made from the program's own tables.

# Offers those of the words $2 that continue $1. Bash replaces only what follows the last : or =.
_arena_offer() {
    local kept=${1##*[:=]} start=${1##*[:,=]}
    mapfile -t COMPREPLY < <(compgen -P "${kept%"$start"}" -W "$2" -- "$start")
    [[ ${COMPREPLY[0]-} != *[:=] ]] || compopt -o nospace 2>/dev/null
}

# $2 is the start of a GAME or a PLAYER, as $1 says: name:key=value,...
_arena_spec() {
    local name=${2%%:*} option=${2##*[:,]} words
    if [[ $2 != *:* ]]; then
        words=$(_arena_words "$1")
    elif [[ $option == *=* ]]; then
        words=$(_arena_words values "$name" "${option%%=*}")
    else
        words=$(_arena_words options "$name")
    fi
    if [[ $words ]]; then
        _arena_offer "$2" "$words"
    else
        compopt -o default 2>/dev/null
    fi
}

# $1 is what a flag or a command takes, as --help calls it, and $2 has been typed. In a choice such
# as td|td2|FILE, the words in capitals stand for something else.
_arena_value() {
    case $1 in
    GAME | PLAYER) _arena_spec "$1" "$2" ;;
    FORMAT) _arena_offer "$2" "$(_arena_words FORMAT)" ;;
    *'|'*) _arena_offer "$2" "${1//[][|[:upper:]]/ }" ;;&
    *FILE* | PATH | COMMAND | ARGS) compopt -o default 2>/dev/null ;;
    DIR) compopt -o dirnames 2>/dev/null ;;
    esac
}

_arena() {
    local words line=${COMP_LINE:0:COMP_POINT}
    read -ra words <<<"$line"
    [[ $line != *[[:space:]] ]] || words+=('')
    local command=${words[1]} word=${words[-1]} flag=${words[-2]} takes
    [[ $command != -* ]] || command=match
    [[ $word != --*=* ]] || flag=${word%%=*} word=${word#*=}
    takes=$(_arena_words value "$command" "$flag")
    COMPREPLY=()
    if [[ $takes ]]; then
        _arena_value "$takes" "$word"
    elif [[ $word == -* ]]; then
        _arena_offer "$word" "$(_arena_words flags "$command")"
    elif [[ ${#words[@]} == 2 || $flag == help ]]; then
        _arena_offer "$word" "$(_arena_words commands) help"
    else
        _arena_value "$(_arena_words operands "$command")" "$word"
    fi
}

complete -F _arena arena
