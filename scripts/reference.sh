#!/usr/bin/env bash
# Draws results/reference in plots/reference, and from that renews the README's headline, docs/figures.md and
# plots/recorded.
# Usage, from the root of the tree: reference.sh BINARY 'KERNEL FILES'
set -euo pipefail
report=plots/reference

setting() {
    sed -n "s/^$2,//p" "$1/environment.csv" | sed "s/^\"\(.*\)\"\$/\1/; s/^'//"
}

# Of these runs, those of the newest kernels, and of them the one with the most cases; the first, if they are equal.
chief_run() {
    local newest run
    newest=$(printf '%s\n' "$@" | sort -t / -k 4 | tail -n 1)
    for run in "$@"; do
        [ "$(setting "$run" kernel_hash)" != "$(setting "$newest" kernel_hash)" ] ||
            echo "$(cut -d, -f1 "$run/measurements.csv" | sort -u | wc -l) $run"
    done | sort -s -k 1,1nr | sed -n '1s/^[0-9]* //p'
}

page_of() {
    echo "$report/${1#results/reference/}"
}

# The second argument leads from the page to the root of the tree.
provenance() {
    local hash age="are **earlier than this tree's**"
    hash=$(setting "$1" kernel_hash)
    [[ $(scripts/embed.sh '' "$(setting "$1" kernel_flags)" "$kernel_files") != *"${hash#sha256:}"* ]] ||
        age="were the current ones when \`make reference\` wrote this"
    echo "[Recorded]($2$1) on $(setting "$1" started | cut -c1-10) under driver $(setting "$1" driver_version)." \
        "Its kernels (\`$hash\`) $age."
    grep -q '^raft/' "$1/measurements.csv" || echo "It was made without [the RAFT plug-in]($2docs/plugins.md#raft)."
}

# Only the chief run has a section for each sweep.
figures_of() {
    if [ "$1" = "$chief" ]; then
        sed '/^!\[/s,](,](../plots/recorded/,' "$(page_of "$1")/figures.md"
    else
        sed '/^### /,$d' "$(page_of "$1")/figures.md"
    fi
}

kernel_files=$2
rm -rf $report
"$1" plot results/reference --out $report
chief=$(chief_run results/reference/*/*)
{
    cat "$(page_of "$chief")/headline.md"
    provenance "$chief" ''
} >$report/headline.md
{
    cat <<'END'
# Figures

`make reference` writes this page from the runs in `results/reference/`, and draws their full report in `plots/reference/`.
Each is a default run, `./run_all.sh`. A figure is the median over five or more fresh processes. It includes zeroing the
totals and every pass, and the totals of every sample were checked. A rival gets its best form on the same keys, and the
slowest baselines get fewer of them. [The method](method.md) has the rest, and describes the distributions.

countbench is `auto`, or inside a kernel the device header; the other columns are [strategies](strategies.md). The
*ceiling* only moves the bytes that a job must, and a *share* is countbench's speed as a part of the ceiling's. A *gain* is its
speed over that of the faster kind of global atomics. Means are geometric. A dash is a case that does not fit, or was not timed.
END
    for model in $(printf '%s\n' "${chief%/*}" results/reference/* | awk '!seen[$0]++'); do
        run=$(chief_run "$model"/*)
        printf '\n## %s\n\n%s\n\n%s\n' "$(setting "$run" gpu)" "$(provenance "$run" ../)" "$(figures_of "$run")"
    done
} >docs/figures.md
sed -i -e '/<!-- headline -->/,/<!-- end -->/{/<!--/!d}' README.md
sed -i "/<!-- headline -->/r $report/headline.md" README.md

most_runs=$(printf '%s\n' results/reference/*/* | cut -d/ -f3 | uniq -c | sort -s -k 1,1nr | awk 'NR == 1 { print $2 }')

# Only the pictures that a page of the manual shows are kept.
rm -f plots/recorded/*.svg
grep -oh 'recorded/[a-z_]*\.svg' README.md docs/*.md | cut -d/ -f2 | while read -r name; do
    case $name in
    history.svg) drawn=$report/history/$most_runs.svg ;;
    winners.svg) drawn=$(page_of "$chief")/winners-2-28-events-from-memory.svg ;;
    *) drawn=$(page_of "$chief")/$name ;;
    esac
    install -D -m 644 "$drawn" "plots/recorded/$name"
done
