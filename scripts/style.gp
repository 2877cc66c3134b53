# Goes in front of every plot script. Called as: gnuplot -d -c SCRIPT NAME TITLE CAPTION ...
# The script reads NAME.dat and draws NAME.svg.
set encoding utf8
data = ARG1 . '.dat'
picture = ARG1 . '.svg'
face = 'sans-serif,'

# A strategy's position in the registry picks its colour and marker. Position 0 is the ceiling.
colours = '0x000000 0xd62728 0xff7f0e 0x1f5fbf 0x17becf 0x9467bd 0x8c564b 0xe377c2 0xb8a000 0x00796b ' . \
          '0x7f7f7f 0x4a5a8a 0x76b900 0x5aa9f0 0x2e7d32 0xf0a500 0x6a1b9a 0x00bfa0 0xa05a00 0x1a237e 0xe6007e 0x3d3d3d 0x5c6bc0'
markers = '7 5 9 11 13 6 4 8 10 12 2'
colour(i) = i < 0 ? 0x1f5fbf : int(word(colours, i == 0 ? 1 : 2 + (int(i) - 1) % (words(colours) - 1)))
marker(i) = i == 0 ? 0 : int(word(markers, 1 + int(i) % words(markers)))

set style line 100 lc rgb '#e4e4e4' lw 1
set pointintervalbox 0
set border 3 lc rgb '#606060'
set tics nomirror out scale 0.5 textcolor rgb '#202020'
set label 1 ARG2 at screen 0.01, screen 1 offset 0, -1.1 font face . '14'
set label 2 ARG3 at screen 0.01, screen 1 offset 0, -2.3 textcolor rgb '#606060'

