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
