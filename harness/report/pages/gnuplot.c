#include "gnuplot.h"

#include "harness/base/embedded.h"
#include "harness/base/memory.h"
#include "harness/report/formats/wrap.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARGUMENTS_MAX = 9 }; /* gnuplot's limit */

enum { TITLE_COLUMNS = 58, CAPTION_COLUMNS = 72 }; /* what fits the width in scripts/style.gp */

static const struct {
    const char *name, *preamble, *text;
} scripts[] = {{"curves", embedded_series_gp, embedded_curves_gp},
               {"dots", embedded_series_gp, embedded_dots_gp},
               {"bars", "", embedded_bars_gp},
               {"map", "", embedded_map_gp},
               {"changes", "", embedded_changes_gp}};

void words_add(struct words *words, const char *word)
{
    if (!*word)
        word = "-";
    for (; *word; word++) {
        if (*word == ' ')
            TEXT_APPEND(words->text, "\xC2\xA0");
        else /* word() gives quotes a meaning */
            TEXT_APPEND(words->text, "%c", strchr("\"'", *word) ? '?' : *word);
    }
    TEXT_APPEND(words->text, " ");
}

static struct path figure_path(const struct figure *figure, const char *extension)
{
    return path_join(figure->folder, text_f("%s.%s", figure->name.text, extension).text);
}

enum status figure_start(struct figure *figure, const char *folder, const char *name)
{
    *figure = (struct figure){folder, text_slug(name), NULL};
    TRY(folder_make(folder));
    return file_create(figure_path(figure, "dat").text, &figure->data);
}

static enum status save_script(const char *folder, const char *name, const char *file_name)
{
    struct path path = path_join(folder, file_name);
    FILE *file;
    TRY(file_create(path.text, &file));
    fputs(embedded_style_gp, file);
    for (size_t i = 0; i < LENGTH(scripts); i++)
        if (text_equal(scripts[i].name, name))
            fprintf(file, "%s%s", scripts[i].preamble, scripts[i].text);
    return file_finish(path.text, file);
}

static enum status run_gnuplot(const struct figure *figure, char **command)
{
    pid_t pid;
    int ended;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, figure->folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawnp(&pid, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT)
        return FAIL(STATUS_MACHINE, "gnuplot is not installed (Debian and Ubuntu: apt install gnuplot-nox)");
    if (error)
        return FAIL(STATUS_MACHINE, "cannot start gnuplot: %s", strerror(error));
    if (waitpid(pid, &ended, 0) != pid || ended != 0)
        return FAIL(STATUS_MACHINE, "gnuplot could not draw %s", figure_path(figure, "svg").text);
    return STATUS_OK;
}

/* gnuplot copies bytes and entities such as &#x41; into the SVG as they come, and a bad one would spoil the whole
 * picture, as would ]]>, which XML forbids in text. It also expands escapes such as \U+41, and takes a leading dash for
 * an option of its own. */
static char *plain_argument(const char *text)
{
    char *copy = text_new("%s%s", *text == '-' ? " " : "", text);
    for (char *c = copy; *c; c++) {
        if (strncmp(c, "\xC2\xA0", 2) == 0)
            c++;
        else if ((unsigned char)*c < ' ' || (unsigned char)*c > '~' || *c == '\\' ||
                 (c > copy && strncmp(c - 1, "&#", 2) == 0) || (c > copy + 1 && strncmp(c - 2, "]]>", 3) == 0))
            *c = '?';
    }
    return copy;
}

enum status figure_draw(struct figure *figure, const char *script, const char *const *arguments)
{
    struct label script_file = text_f("%s.gp", script);
    TRY(file_finish(figure_path(figure, "dat").text, figure->data));
    TRY(save_script(figure->folder, script, script_file.text));

    char *command[5 + ARGUMENTS_MAX] = {"gnuplot", "-d", "-c", script_file.text, figure->name.text};
    char **first = command + 5, **end = first;
    for (; *arguments; arguments++) {
        assert(end < command + LENGTH(command) - 1);
        char *plain = plain_argument(*arguments);
        *end = wrap_text(plain, end == first ? TITLE_COLUMNS : end == first + 1 ? CAPTION_COLUMNS : SIZE_MAX);
        end++;
        free(plain);
    }
    enum status status = run_gnuplot(figure, command);
    while (end > first)
        free(*--end);
    return status;
}
