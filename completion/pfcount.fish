# fish completion for pfcount(1), which itself says what may follow.

function __pfcount_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct | string collect --allow-empty)
    set -l answer ($words[1] --complete-words $words[2..] "$current" 2>/dev/null)
    set -l head (string split ' ' -- "$answer[1]")
    switch $head[1]
        case words
            string join \n -- $answer[2..]
        case files
            set -l before (string sub -l $head[2] -- "$current")
            set -l path (string sub -s (math $head[2] + 1) -- "$current")
            printf '%s\n' "$before"(__fish_complete_path "$path")
        case command
            complete -C (string join ' ' -- (string escape -- $words[(math $head[2] + 2)..]) "$current")
    end
end

complete -c pfcount -f -a '(__pfcount_complete)'
