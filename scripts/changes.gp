# Each case's change against its old time. The data has a row for each: microseconds, change, interval's ends, and
# 0 same, 1 undecided, 2 faster or 3 slower.  ARG4: the threshold.
threshold = real(ARG4)
stats data using 1 name 'x' nooutput
stats data using 2 name 'y' nooutput
eval canvas(62, 270, 90)

reach(value) = 1.2 * (value > 2 * threshold ? value : 2 * threshold)
set logscale x
set format x '%g'
set xrange [x_min / 1.5 : x_max * 1.5]
set yrange [-reach(-y_min) : reach(y_max)]
set object 1 rectangle from graph 0, first -threshold to graph 1, first threshold behind fc rgb '#eeeeee' fs solid noborder
set label 'old time in microseconds' at graph 0.5, graph 0 offset 0, -2 center
set label '% change in time' at screen 0.03, graph 0.5 center rotate by 90
set grid xtics ytics ls 100
set key at screen 0.5, screen 0.005 center bottom horizontal maxcols 4 Left reverse samplen 1 width -1
set errorbars 0
plot for [v = 0:3] data using 1:($5 == v ? $2 : NaN):3:4 with yerrorbars pt int(word('7 6 11 9', v + 1)) ps 0.5 \
     lc rgb word('#808080 #e69f00 #1f5fbf #d62728', v + 1) title word('same undecided faster slower', v + 1)
