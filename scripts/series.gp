# Goes in front of curves.gp and dots.gp. The data has a block for each series: position, value, lowest, highest.
# ARG4, ARG5: the labels of the positions and of the values.  ARG6: which are logarithmic: x for positions, y for values.
# ARG7: the series' names.  ARG8: two numbers a series: its style and its stroke.  ARG9: pairs of position and label.
series = words(ARG7)
style(n) = int(word(ARG8, 2 * n - 1))
stroke(n) = int(word(ARG8, 2 * n))
banded(n) = stroke(n) == 2
line_colour(n) = colour(style(n)) + (banded(n) ? 0xA8000000 : 0)
ticks = words(ARG9) / 2
tick_position(t) = real(word(ARG9, 2 * t - 1))
tick_label(t) = word(ARG9, 2 * t)

stats data using 1 name 'position' nooutput
stats data using 3 name 'low' nooutput
stats data using 4 name 'high' nooutput
logarithmic = strstrt(ARG6, 'y')
least = logarithmic ? low_min / 1.4 : low_min < 0 ? 1.1 * low_min : 0
most = logarithmic ? high_max * 1.4 : high_max > 0 ? 1.05 * high_max : 0
# A logarithmic axis this short gets ticks between its decades.
steps(span) = span < 300 ? '1 2 5' : span < 3000 ? '1 3' : '1'

# The legend stands below the plot, in two columns. Its marks are placed by each script.
legend_rows = (series + 1) / 2
below = 58 + 18 * legend_rows
legend_x(n) = (24 + 228 * ((n - 1) / legend_rows)) / width
legend_y(n) = (18 * (legend_rows - (n - 1) % legend_rows) - 4) / height
legend = "set for [n = 1:series] label shortened(word(ARG7, n), 29) at screen legend_x(n), screen legend_y(n) " . \
         "offset 2.2, -0.25 point pt marker(style(n)) ps 0.9 lc rgb colour(style(n)) front"

