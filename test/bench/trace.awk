# The peer of `pfcount --trace`: the same nine counts, in the same order.
BEGIN { FS = ":" }
$3 ~ /^0x/ {
    instructions++
    if ($4 ~ /^(Load|Store) /) {
        if ($4 ~ /^Load/)
            loads++
        else
            stores++
        if ($4 ~ / Floating-Point/)
            fp_loads_stores++
        else if ($4 ~ / (Multiple|String) /)
            multiple_string++
    } else if ($4 ~ /^Branch/)
        branches++
    else if ($4 ~ /^Floating /)
        fpu++
    else if ($4 ~ /^(Data|Instruction) Cache Block /)
        cache_ops++
    next
}
$3 ~ /^ (load|store) cia=/ { accesses++ }
END {
    printf "%d %d %d %d %d %d %d %d %d\n", instructions, branches, loads, stores, accesses, fpu,
        fp_loads_stores, multiple_string, cache_ops
}
