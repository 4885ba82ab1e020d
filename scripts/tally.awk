# Adds up Meson's JSON test log, which has one line for each test program. A program that printed a "cases:" line counts
# as that many cases, any other as one. One that failed counts at least one failure, whatever it printed.
{
    ok = /"result": "OK"/
    skip = /"result": "SKIP"/
    if (match($0, /cases: [0-9]+ passed, [0-9]+ failed, [0-9]+ skipped/)) {
        split(substr($0, RSTART, RLENGTH), word, " ")
        passed += word[2]
        failed += (!ok && !skip && word[4] == 0) ? 1 : word[4]
        skipped += word[6]
    } else if (ok) passed++
    else if (skip) skipped++
    else failed++
}
END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }
