# A grid of winners. The data has a row for each cell: column, row, style.
# ARG4 to ARG7 have a word for each cell: its column's name, its row's name, the winner, its figures.
stats data using 1 name 'x' nooutput
stats data using 2 name 'y' nooutput
set terminal svg size 980, 130 + 62 * (y_max + 1) dynamic noenhanced font face . '12' background '#ffffff'
set output picture

set xrange [-0.5 : x_max + 0.5]
set yrange [y_max + 0.5 : -0.5]
set tics scale 0
set xlabel 'counters'
set tmargin 3.6
set rmargin 1
unset border
unset key
cell(list) = word(list, int(column(0)) + 1)
plot data using 1:2:($1 - 0.485):($1 + 0.485):($2 - 0.46):($2 + 0.46):(colour($3)):xtic(cell(ARG4)):ytic(cell(ARG5)) \
         with boxxyerror lc rgb variable fs transparent solid 0.3 noborder, \
     data using 1:2:(cell(ARG6)) with labels offset 0, 0.5 font face . '10', \
     data using 1:2:(cell(ARG7)) with labels offset 0, -0.5 font face . '10' textcolor rgb '#404040'
