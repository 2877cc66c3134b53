# A row for each position, from 1 down, with a dot for each series; series.gp has the arguments. A label at a negative
# position is a heading across that row.  ARG4 is here a value to mark with a line, or none.
marker(style) = int(style) % 16 ? int(style) % 16 : 1 # the ceiling, which has none on a line, gets a cross
longest = 0
do for [t = 1:ticks] {
    if (tick_position(t) > 0 && strlen(tick_label(t)) > longest) { longest = strlen(tick_label(t)) }
}
pitch = series > 4 ? 24 : 17
eval canvas(24 + 7 * (longest > 26 ? 26 : longest), pitch * (ticks + 0.4), below)
eval legend

set yrange [ticks + 0.7 : 0.3]
set ytics () scale 0 font face . '11'
do for [t = 1:ticks] {
    if (tick_position(t) > 0) {
        set ytics add (literal(shortened(tick_label(t), 26)) tick_position(t))
    } else {
        set object rectangle from screen 0, first -tick_position(t) - 0.45 to screen 1, first -tick_position(t) + 0.45 \
            back noclip fc rgb '#f0f0f0' fs solid noborder
        set label shortened(tick_label(t), 64) at screen 0.01, first -tick_position(t) front
    }
}

if (ARG4 ne 'none') {
    mark = real(ARG4)
    most = most > 1.04 * mark ? most : 1.04 * mark
    set arrow from first mark, graph 0 to first mark, graph 1 nohead lw 1.5 back
}
if (logarithmic) {
    set logscale x
    set xrange [least : most]
    set xtics ()
    set for [decade = -6:6] for [step in steps(most / least)] xtics add (step * 10.0 ** decade)
} else {
    set xrange [least - (most - least < 3) : most + (most - least < 3)]
}
set format x '%g'
set label ARG5 at graph 0.5, graph 0 offset 0, -2 center
set border 1
set grid xtics ytics ls 100
set errorbars 0

# Each series is a little off its row's middle, so that equal values can be told apart. A band is a bar.
shift(n) = (series > 2 ? 0.55 : 0.3) * (n - (series + 1) / 2.0) / series
plot for [n = 1:series] data index (n - 1) using (banded(n) ? least : NaN):($1 + shift(n)):($2 - least):(0) \
         with vectors nohead lc rgb line_colour(n) lw 6, \
     for [n = 1:series] data index (n - 1) using 2:($1 + shift(n)):3:4 with xerrorbars lc rgb colour(style(n)) pt -1, \
     for [n = series:1:-1] data index (n - 1) using 2:($1 + shift(n)) with points \
         lc rgb colour(style(n)) pt marker(style(n)) ps 0.9
