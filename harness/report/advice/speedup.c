#include "speedup.h"

#include <math.h>

void speedup_add(struct speedup *speedup, const struct record *own, const struct record *other)
{
    if (!own || !other)
        return;
    double ratio = record_rate(own) / record_rate(other), level = 1 + LEVEL_PERCENT / 100.0;
    moments_add(&speedup->log_ratios, log(ratio));
    if (!speedup->worst || ratio < speedup->least) {
        speedup->least = ratio;
        speedup->worst = own;
    }
    speedup->most = fmax(speedup->most, ratio);
    speedup->level += ratio <= level && ratio >= 1 / level;
    speedup->behind += ratio < 1 / level;
}

double speedup_mean(const struct speedup *speedup)
{
    return exp(speedup->log_ratios.mean);
}

struct label speedup_figure(double value)
{
    return text_f("%.*f", value >= 9.95 ? 0 : value >= 0.995 ? 1 : value >= 0.0995 ? 2 : 3, value);
}

struct label speedup_range(const struct speedup *speedup, double scale)
{
    struct label least = speedup_figure(scale * speedup->least), most = speedup_figure(scale * speedup->most);
    return text_equal(least.text, most.text) ? least : text_f("%s to %s", least.text, most.text);
}

struct label speedup_share(const struct record *record, const struct record *ceiling)
{
    return ceiling ? text_f("%s%%", speedup_figure(100 * record_rate(record) / record_rate(ceiling)).text)
                   : (struct label){""};
}

const struct record *fastest_in_role(const struct ranking *ranking, enum role role)
{
    for (size_t i = 0; i < ranking->count; i++)
        if (palette_look(ranking->ranked[i]->strategy).role == role)
            return ranking->ranked[i];
    return NULL;
}

const char *ceiling_work(const struct workload *workload)
{
    return workload->source != SOURCE_MEMORY ? "making the events"
           : workload->rank_order            ? "copying the keys"
           : workload->rows > 1              ? "reading the input and writing the totals"
           : workload->weight_type           ? "reading the keys and the weights"
                                             : "reading the keys";
}
