# Horizontal bars on a logarithmic axis. The data has a row for each bar: value, lowest, highest, style.
# ARG4: the axis's label.  ARG5: the bars' names.  ARG6: the values as text.
bars = words(ARG5)
stats data using 2 name 'x' nooutput
stats data using 3 name 'y' nooutput
eval canvas(200, 22 * bars, 52)

left = 10 ** floor(log10(x_min / 1.5))
set logscale x
set format x '%g'
set xrange [left : y_max * (y_max / left) ** 0.25]
set yrange [bars - 0.4 : -0.6]
set ytics () scale 0 font face . '11'
set for [n = 1:bars] ytics add (literal(shortened(word(ARG5, n), 28)) n - 1)
set label ARG4 at graph 0.5, graph 0 offset 0, -2 center
set grid xtics ls 100
plot data using 1:0:(left):1:($0 - 0.35):($0 + 0.35):(colour($4)) with boxxyerror fs solid 0.8 noborder lc rgb variable, \
     data using 1:0:2:3 with xerrorbars lc rgb '#000000' pt -1, \
     data using 3:0:(word(ARG6, int($0) + 1)) with labels left offset 0.7, 0 font face . '11'
