# Goes in front of every plot script. Called as: gnuplot -d -c SCRIPT NAME TITLE CAPTION ...
# The script reads NAME.dat and draws NAME.svg.
set encoding utf8
data = ARG1 . '.dat'
picture = ARG1 . '.svg'
face = 'sans-serif,'

# A style is 16 * colour + point type (harness/report/palette.h), or -1 for none. The ceiling's is 0.
colour(style) = style < 0 ? 0x1f5fbf : int(style) / 16
marker(style) = int(style) % 16

set style line 100 lc rgb '#e4e4e4' lw 1
set pointintervalbox 0
set border 3 lc rgb '#606060'
set tics nomirror out scale 0.5 textcolor rgb '#202020'
set label 1 ARG2 at screen 0.01, screen 1 offset 0, -1.1 font face . '14'
set label 2 ARG3 at screen 0.01, screen 1 offset 0, -2.3 textcolor rgb '#606060'

