# A line for each series, with its spread; series.gp has the arguments. An earlier series is drawn over a later one,
# but bands and the ceiling lie beneath them all, so that lines which coincide can still be seen.
dashed(n) = stroke(n) == 1
line_width(n) = banded(n) ? 9 : 1.7

# A label at a negative position heads a panel, which reaches to the next. Their ticks stand upright, for lack of room.
panelled = tick_position(1) < 0
upright = panelled ? 28 : 0
strip = !panelled ? 0 : strstrt(ARG9, ',') ? 36 : 20
in_two_lines(text, most) = !strstrt(text, ',') ? shortened(text, most) : \
    shortened(text[1:strstrt(text, ',') - 1], most) . "\n" . shortened(text[strstrt(text, ',') + 2:], most)

head = head + strip
eval canvas(62, 270, below + upright)
eval legend
set for [n = 1:series] arrow from screen legend_x(n) - 0.028, screen legend_y(n) rto screen 0.056, 0 nohead \
    lc rgb line_colour(n) lw line_width(n) dt 1 + dashed(n)

if (strstrt(ARG6, 'x') && position_min > 0) {
    set logscale x
    set xrange [position_min / 1.3 : position_max * 1.3]
    share(x) = log(1.3 * x / position_min) / log(1.69 * position_max / position_min)
} else {
    set xrange [position_min - 0.3 : position_max + 0.3]
    share(x) = (x - position_min + 0.3) / (position_max - position_min + 0.6)
}
# A tick keeps its label only where that has room and a gap, and the plot leaves room for the last.
set xtics () font face . '10'
taken = -width
half = 0
do for [t = 1:(panelled ? 0 : ticks)] {
    middle = 400 * share(tick_position(t))
    half = 3.3 * strlen(tick_label(t)) + 2
    set xtics add ((middle - half > taken ? literal(tick_label(t)) : '') tick_position(t))
    taken = middle - half > taken ? middle + half : taken
}
if (panelled) {
    set xrange [1.4 : ticks + 0.6]
    set xtics rotate by 90 right
    last = ticks
    do for [t = ticks:1:-1] {
        if (tick_position(t) > 0) {
            set xtics add (literal(tick_label(t)) t)
        } else {
            room = int(400.0 * (last - t + 1) / ticks / 5.6)
            set object rectangle from first t + 0.4, graph 1 to first last + 0.6, screen down(head - strip) \
                back noclip fc rgb '#f0f0f0' fs solid noborder
            set label in_two_lines(tick_label(t), room > 4 ? room : 4) \
                at first (t + 1 + last) / 2.0, screen down(head - strip + 10) center front font face . '11'
            last = t - 1
        }
    }
}
unset mxtics
if (half > 17) { set rmargin at screen 1 - half / width }

if (logarithmic) {
    set logscale y
    set yrange [least : most]
    set ytics ()
    set for [decade = -6:5] for [step in steps(most / least)] ytics add (step * 10.0 ** decade)
} else {
    set yrange [least - (least < 0 || most < 3 ? 3 : 0) : most < 3 ? 3 : most]
}
set format y '%g'
set label ARG4 at graph 0.5, graph 0 offset 0, -2 - upright / 18.0 center
set label ARG5 at screen 0.03, graph 0.5 center rotate by 90
set grid xtics ytics ls 100
set errorbars 0.5

beneath = ''
above = ''
do for [n = series:1:-1] {
    if (banded(n) || style(n) == 0) { beneath = beneath . n . ' ' } else { above = above . n . ' ' }
}
plot for [n = 1:series] data index (n - 1) using 1:2:3:4 with yerrorbars lc rgb colour(style(n)) pt -1, \
     for [n in beneath . above] data index (n - 1) using 1:2 with lines \
         lc rgb line_colour(n + 0) lw line_width(n + 0) dt 1 + dashed(n + 0), \
     for [n in beneath . above] data index (n - 1) using 1:2 with points \
         lc rgb colour(style(n + 0)) pt marker(style(n + 0)) ps (banded(n + 0) ? 1.2 : 0.8)
