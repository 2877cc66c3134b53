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

# Lines with their spread. The data has a block for each line: x, y, lowest y, highest y.
# ARG4, ARG5: the axes' labels.  ARG6: the logarithmic axes, such as xy.  ARG7: the lines' names.
# ARG8: three numbers a line: style, dashed, panel (1, 2, or 0 for both).  ARG9: pairs of x and its label.
lines = words(ARG7)
style(n) = int(word(ARG8, 3 * n - 2))
dashes(n) = 1 + int(word(ARG8, 3 * n - 1))
panel(n) = int(word(ARG8, 3 * n))
panels = lines > 12 ? 2 : 1

stats data using 1 name 'across' nooutput
stats data using 3 name 'low' nooutput
stats data using 4 name 'high' nooutput
set terminal svg size 980, (panels == 1 ? 480 : 860) dynamic noenhanced font face . '12' background '#ffffff'
set output picture

if (strstrt(ARG6, 'x') && across_min > 0) {
    set logscale x
    set xrange [across_min / 1.3 : across_max * 1.3]
} else {
    set xrange [across_min - 0.3 : across_max + 0.3]
}
if (strstrt(ARG6, 'y')) {
    set logscale y
    set yrange [low_min / 1.4 : high_max * 1.4]
    if (high_max / low_min < 100) {
        set ytics ()
        set for [decade = -6:5] for [step in '1 2 5'] ytics add (step * 10.0 ** decade)
    }
} else {
    set yrange [low_min - 3 : high_max + 3]
}
set format y '%g'
set xtics ()
set for [t = 1:words(ARG9):2] xtics add (word(ARG9, t + 1) real(word(ARG9, t)))
unset mxtics
set xlabel ARG4
set ylabel ARG5
set grid xtics ytics ls 100
set key at graph 1.01, graph 1 top left Left reverse samplen 3 spacing 1.3
set errorbars 0.5
set lmargin 10
set rmargin at screen 0.71

set multiplot layout panels, 1
do for [shown = panels:1:-1] {
    set tmargin (shown == panels ? 3.6 : 1)
    members = ''
    do for [n = 1:lines] {
        if (panels == 1 || panel(n) == 0 || panel(n) == shown) { members = members . n . ' ' }
    }
    if (members ne '') {
        plot for [n in members] data index (n - 1) using 1:2:3:4 with yerrorbars \
                 lc rgb colour(style(n + 0)) pt -1 notitle, \
             for [n in members] data index (n - 1) using 1:2 with linespoints \
                 lc rgb colour(style(n + 0)) pt marker(style(n + 0)) ps 0.7 lw (style(n + 0) == 0 ? 2.6 : 1.7) \
                 dt dashes(n + 0) title word(ARG7, n + 0)
    }
    unset label
}
unset multiplot
