#include "standing.h"

#include <math.h>

void standing_add(struct standing *standing, const struct record *own, const struct record *other)
{
    if (!own || !other)
        return;
    double ratio = record_rate(own) / record_rate(other), level = 1 + LEVEL_PERCENT / 100.0;
    moments_add(&standing->log_ratios, log(ratio));
    if (!standing->worst || ratio < standing->least) {
        standing->least = ratio;
        standing->worst = own;
    }
    standing->most = fmax(standing->most, ratio);
    standing->level += ratio <= level && ratio >= 1 / level;
    standing->behind += ratio < 1 / level;
}

double standing_mean(const struct standing *standing)
{
    return exp(standing->log_ratios.mean);
}

struct label standing_figure(double value)
{
    return text_f("%.*f", value >= 9.95 ? 0 : value >= 0.995 ? 1 : value >= 0.0995 ? 2 : 3, value);
}

struct label standing_range(const struct standing *standing, double scale)
{
    struct label least = standing_figure(scale * standing->least), most = standing_figure(scale * standing->most);
    return text_equal(least.text, most.text) ? least : text_f("%s to %s", least.text, most.text);
}

struct label standing_share(const struct record *record, const struct record *ceiling)
{
    return ceiling ? text_f("%s%%", standing_figure(100 * record_rate(record) / record_rate(ceiling)).text)
                   : (struct label){""};
}
