/* How a strategy looks in every plot; scripts/palette.txt has the list. */
#pragma once

/* 16 * colour + point type, which scripts/style.gp takes apart. */
int palette_style(const char *name);
