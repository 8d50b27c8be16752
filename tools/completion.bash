# shellcheck shell=bash
# Bash completion for arena. The build adds _arena_words, made from the program's own tables.

# Offers those of the words $2 that continue $1. Bash replaces only what follows the last : or =.
_arena_offer() {
    local kept=${1##*[:=]} start=${1##*[:,]}
    mapfile -t COMPREPLY < <(compgen -P "${kept%"$start"}" -W "$2" -- "$start")
    [[ ${COMPREPLY[0]-} != *[:=] ]] || compopt -o nospace 2>/dev/null
}

# $1 is what a flag or a command takes, as --help calls it, and $2 has been typed.
_arena_value() {
    local options
    case $1 in
    GAME | PLAYER)
        options=$(_arena_words options "${2%%:*}")
        if [[ $2 != *:* ]]; then
            _arena_offer "$2" "$(_arena_words "$1")"
        elif [[ $options && ${2##*[:,]} != *=* ]]; then
            _arena_offer "$2" "$options"
        else
            compopt -o default 2>/dev/null
        fi
        ;;
    *'|'*) _arena_offer "$2" "${1//[][|]/ }" ;;
    *FILE*) compopt -o default 2>/dev/null ;;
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
