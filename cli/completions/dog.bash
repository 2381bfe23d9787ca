# shellcheck shell=bash
# Completion for dog. Commands and options come from its help, so they match the installed version.
_dog() {
    local dog=$1 word=$2 choices=""
    local command=${COMP_WORDS[1]}
    if [[ $word == -* ]]; then
        [[ $COMP_CWORD -gt 1 && $command != -* ]] || command=run
        choices=$("$dog" help "$command" 2>/dev/null | sed -n 's/^  .\{4\}\(--[a-z-]*\).*/\1/p')
    elif [[ $COMP_CWORD -eq 1 ]]; then
        choices=$("$dog" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _dog dog
