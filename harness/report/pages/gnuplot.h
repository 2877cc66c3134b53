/* Runs the plot scripts. Data files hold only numbers; text goes in as arguments, which gnuplot never evaluates. */
#pragma once

#include "harness/base/files.h"
#include "harness/base/text.h"

/* A list that a script takes apart with word(). */
struct words {
    char text[32768];
};

/* Spaces inside the word are kept as no-break spaces. */
void words_add(struct words *words, const char *word);

struct figure {
    const char *folder;
    struct label name; /* the script reads NAME.dat and draws NAME.svg */
    FILE *data;
};

enum status figure_start(struct figure *figure, const char *folder, const char *name);

/* `script` is "bars", "map" or the like. The arguments are a title, a caption, those that scripts/SCRIPT.gp lists, and
 * NULL. */
enum status figure_draw(struct figure *figure, const char *script, const char *const *arguments);
