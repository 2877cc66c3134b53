# Goes in front of every plot script. Called as: gnuplot -d -c SCRIPT NAME TITLE CAPTION ...
# The script reads NAME.dat and draws NAME.svg.
set encoding utf8
data = ARG1 . '.dat'
picture = ARG1 . '.svg'
face = 'sans-serif,'

# A style is 16 * colour + point type (harness/report/palette.h), or -1 for none. The ceiling's is 0.
colour(style) = style < 0 ? 0x1f5fbf : int(style) / 16
marker(style) = int(style) % 16

# Every picture is narrow enough to be read on a phone. Lengths are in pixels.
width = 480.0
lines_in(text) = strstrt(text, "\n") ? 1 + lines_in(text[strstrt(text, "\n") + 1:]) : 1
caption_top = 8 + 21 * lines_in(ARG2)
head = caption_top + 16.5 * lines_in(ARG3) + 12
down(pixels) = 1 - pixels / height
shortened(text, most) = strlen(text) > most ? text[1:most - 2] . '..' : text
# A tick's label is a format, in which a % has to be doubled.
literal(text) = strstrt(text, '%') ? text[1:strstrt(text, '%')] . '%' . literal(text[strstrt(text, '%') + 1:]) : text

# `eval canvas(..)` starts the picture: the title, a plot this tall with this much to its left, and room below it.
canvas(left, tall, below) = sprintf("height = head + %f; ", 1.0 * (tall + below)) . \
    "set terminal svg size width, height noenhanced font face . '12' background '#ffffff'; set output picture; " . \
    sprintf("set lmargin at screen %f; set rmargin at screen 0.965; ", left / width) . \
    sprintf("set tmargin at screen down(head); set bmargin at screen %f / height; ", 1.0 * below) . \
    "set label 1 ARG2 at screen 0.01, screen down(16) font face . '14'; " . \
    "set label 2 ARG3 at screen 0.01, screen down(caption_top + 6) font face . '11' textcolor rgb '#606060'"

set style line 100 lc rgb '#e4e4e4' lw 1
set pointintervalbox 0.001 # no blank disc behind the points of error bars; 0 means the default size
set border 3 lc rgb '#606060'
set tics nomirror out scale 0.5 textcolor rgb '#202020'
unset key

# Goes in front of curves.gp and dots.gp. The data has a block for each series: position, value, lowest, highest.
# ARG4, ARG5: the labels of the positions and of the values.  ARG6: which are logarithmic: x for positions, y for values.
# ARG7: the series' names.  ARG8: two numbers a series: its style and its stroke.  ARG9: pairs of position and label.
series = words(ARG7)
style(n) = int(word(ARG8, 2 * n - 1))
stroke(n) = int(word(ARG8, 2 * n))
banded(n) = stroke(n) == 2
line_colour(n) = colour(style(n)) + (banded(n) ? 0xA8000000 : 0)
ticks = words(ARG9) / 2
tick_position(t) = real(word(ARG9, 2 * t - 1))
tick_label(t) = word(ARG9, 2 * t)

stats data using 1 name 'position' nooutput
stats data using 3 name 'low' nooutput
stats data using 4 name 'high' nooutput
logarithmic = strstrt(ARG6, 'y')
least = logarithmic ? low_min / 1.4 : low_min < 0 ? 1.1 * low_min : 0
most = logarithmic ? high_max * 1.4 : high_max > 0 ? 1.05 * high_max : 0
# A logarithmic axis this short gets ticks between its decades.
steps(span) = span < 300 ? '1 2 5' : '1'

# The legend stands below the plot, in two columns. Its marks are placed by each script.
legend_rows = (series + 1) / 2
below = 58 + 18 * legend_rows
legend_x(n) = (24 + 228 * ((n - 1) / legend_rows)) / width
legend_y(n) = (18 * (legend_rows - (n - 1) % legend_rows) - 4) / height
legend = "set for [n = 1:series] label shortened(word(ARG7, n), 29) at screen legend_x(n), screen legend_y(n) " . \
         "offset 2.2, -0.25 point pt marker(style(n)) ps 0.9 lc rgb colour(style(n)) front"

# A line for each series, with its spread; series.gp has the arguments. An earlier series is drawn over a later one,
# but bands and the ceiling lie beneath them all, so that lines which coincide can still be seen.
dashed(n) = stroke(n) == 1
line_width(n) = banded(n) ? 9 : 1.7

eval canvas(62, 270, below)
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
# A tick keeps its label only where that has room, and the plot leaves room for the last.
set xtics () font face . '11'
taken = -width
do for [t = 1:ticks] {
    middle = 400 * share(tick_position(t))
    half = 3.6 * strlen(tick_label(t))
    set xtics add ((middle - half > taken ? literal(tick_label(t)) : '') tick_position(t))
    taken = middle - half > taken ? middle + half : taken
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
set label ARG4 at graph 0.5, graph 0 offset 0, -2 center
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
