# Commands and options come from dog's help, so they match the installed version.
function __dog_commands
    dog --help | string replace --regex --filter '^  ([a-z]+)  +(.*)' '$1\t$2'
end

function __dog_options
    string match --quiet -- '-*' (commandline --current-token); or return
    set --local words (commandline --tokenize --cut-at-cursor) run
    dog help $words[2] 2>/dev/null |
        string replace --regex --filter '^  .{4}(--[a-z-]+).*  +(.*)' '$1\t$2'
end

complete --command dog --condition __fish_use_subcommand --arguments '(__dog_commands)'
complete --command dog --arguments '(__dog_options)'
