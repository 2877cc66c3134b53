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
