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

# A grid of winners. The data has a row for each cell: column, row, style.
# ARG4, ARG5: the columns' names and the rows'.  ARG6, ARG7: a word for each cell: the winner, and its figures.
head = head + 18
eval canvas(62, 40 * words(ARG5), 6)
set rmargin at screen 0.995

set xrange [-0.5 : words(ARG4) - 0.5]
set yrange [words(ARG5) - 0.5 : -0.5]
unset tics
unset border
set label 'counters' at graph 0, graph 1 offset -0.3, 0.6 right font face . '11' textcolor rgb '#606060'
set for [n = 1:words(ARG4)] label word(ARG4, n) at first n - 1, graph 1 offset 0, 0.6 center
set for [n = 1:words(ARG5)] label word(ARG5, n) at graph 0, first n - 1 offset -0.3, 0 right font face . '11'
cell(list) = shortened(word(list, int(column(0)) + 1), 17)
plot data using 1:2:($1 - 0.49):($1 + 0.49):($2 - 0.47):($2 + 0.47):(colour($3)) \
         with boxxyerror lc rgb variable fs transparent solid 0.3 noborder, \
     data using 1:2:(cell(ARG6)) with labels offset 0, 0.45 font face . '11', \
     data using 1:2:(cell(ARG7)) with labels offset 0, -0.4 font face . '11' textcolor rgb '#404040'
