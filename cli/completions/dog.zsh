#compdef dog
# Commands and options come from dog's help, so they match the installed version.
local -a choices
if [[ $PREFIX == -* ]]; then
    local command=$words[2]
    [[ $CURRENT -gt 2 && $command != -* ]] || command=run
    choices=(${(f)"$($words[1] help $command 2>/dev/null |
        sed -n 's/^  .\{4\}\(--[a-z-]*\).*   *\(.*\)/\1:\2/p')"})
    _describe option choices
    return
fi
if (( CURRENT == 2 )); then
    choices=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z][a-z]*\)   */\1:/p')"})
    _describe command choices
fi
_files
