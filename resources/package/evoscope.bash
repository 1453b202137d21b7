# Completion for bash. It asks the program, and so knows whatever that does.

_evoscope() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words
    local commands
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]} # Bash splits --device=cpu into three words.
    commands=$("$program" --help | sed -n '/^Commands/,$s/^  \([a-z]*\) .*/\1/p')
    grep -qxF -- "$command" <<<"$commands" || command=
    case $previous:$word in
    --device:*) words="auto cpu cuda" ;;
    --theme:*) words="light dark" ;;
    --algorithm:*) words=$("$program" list | sed -n '/^algorithms/,$s/^  \([^ ]*\).*/\1/p') ;;
    *:-*) words=$("$program" ${command:+"$command"} --help | grep -oE -- '--[a-z]+' | sort -u) ;;
    -*) words= ;;
    *)
        case $command in
        "" | run | score | sweep | tune | list) words=$("$program" list | sed -n '/^algorithms/q;s/^  \([^ :]*\) .*/\1/p') ;;
        esac
        [ "$COMP_CWORD" -ne 1 ] || words+=" $commands"
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    [[ $word == -* || $previous == --@(device|theme|algorithm) ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
}
complete -o filenames -F _evoscope evoscope
