# shellcheck shell=bash
# Completes from the program's own help, so it knows every option.
_slicewise() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local command=() choices='' help line
    case ${COMP_WORDS[1]} in
    info | process | compare | watch | code | steps | doctor) ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}") ;;
    esac
    help=$("$1" "${command[@]}" --help 2>/dev/null) || return
    line=$(grep -m1 -E -e "^  (-.,)?${before//[^a-z-]/?} " <<<"$help")
    if [[ $word == -* ]]; then
        choices=$(grep -oE '^  (-.,)?--[a-z-]+' <<<"$help" | grep -oE -e '--.*')
    elif [[ $before == --steps ]]; then
        choices=$("$1" steps | grep -oE '^[a-z0-9]+')
    elif [[ $before == --strateg* ]]; then
        choices=$("$1" compare --help | sed -nE 's/^(Strategies|For grids.*)://p')
    elif [[ $before == --* && $line =~ \ ([a-z]+(\|[a-z]+)+)(\ |$) ]]; then
        choices=${BASH_REMATCH[1]//|/ }
    elif [[ $before == --* && $line =~ :\ ([a-z0-9]+(,\ [a-z0-9]+)+) ]]; then
        choices=${BASH_REMATCH[1]//,/}
    elif ((COMP_CWORD == 1)) && [[ -n $word ]] && ! compgen -f -- "$word" >/dev/null; then
        choices='info process compare watch code steps doctor'
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _slicewise slicewise
