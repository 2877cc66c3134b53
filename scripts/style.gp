# Goes in front of every plot script. Called as: gnuplot -d -c SCRIPT NAME TITLE CAPTION ...
# The script reads NAME.dat and draws NAME.svg.
set encoding utf8
data = ARG1 . '.dat'
picture = ARG1 . '.svg'
face = 'sans-serif,'

# A style is 16 * colour + point type (harness/report/formats/palette.h), or -1 for none. The ceiling's is 0.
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
set pointintervalbox 0.01 # no blank disc behind the points of error bars; 0 means the default size
set border 3 lc rgb '#606060'
set tics nomirror out scale 0.5 textcolor rgb '#202020'
unset key

