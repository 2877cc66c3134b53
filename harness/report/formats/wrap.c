#include "wrap.h"

#include "harness/base/memory.h"
#include "harness/base/text.h"

char *wrap_text(const char *text, size_t columns)
{
    char *wrapped = memory_zeroed(2 * strlen(text) + 1, 1), *end = wrapped;
    while (strlen(text) > columns) {
        const char *space = memrchr(text, ' ', columns + 1);
        const char *before = space ? memrchr(text, ' ', (size_t)(space - text)) : NULL;
        if (before && before[1] == '(' && space[-1] != ')') /* a remark such as "(no GPU)" stays together */
            space = before;
        size_t length = space ? (size_t)(space - text) : text_whole_characters(text, columns);
        if (!space && !length) /* one character is longer than a line */
            length = columns;
        end = stpcpy(mempcpy(end, text, length), "\n");
        text += length + (space != NULL);
    }
    stpcpy(end, text);
    return wrapped;
}
