#include "cards.h"

#include "harness/base/text.h"

#include <ctype.h>
#include <sys/param.h>

#define KIB(count) ((count)*1024u)
#define MIB(count) ((count) * (uint64_t)1048576)

/* The limits are in the order of struct device_limits. %nsmid is taken to be the SM count. */
const struct card cards[CARDS] = {
    [CARD_T4] = {"t4", "Tesla T4", {75, 40, 40, 32, 1024, KIB(64), KIB(64), MIB(4)}, MIB(15110)},
    [CARD_A100] = {"a100", "A100 40GB", {80, 108, 108, 64, 2048, KIB(163), KIB(164), MIB(40)}, MIB(40441)},
    [CARD_RTX3060] = {"rtx3060", "GeForce RTX 3060", {86, 28, 28, 48, 1536, KIB(99), KIB(100), KIB(2304)}, MIB(12036)},
    [CARD_RTX4090] = {"rtx4090", "GeForce RTX 4090", {89, 128, 128, 48, 1536, KIB(99), KIB(100), MIB(72)}, MIB(24210)},
    [CARD_H100] = {"h100", "H100 SXM", {90, 132, 132, 64, 2048, KIB(227), KIB(228), MIB(50)}, MIB(81079)},
    [CARD_B200] = {"b200", "B200", {100, 148, 148, 64, 2048, KIB(227), KIB(228), KIB(129536)}, MIB(182632)},
    [CARD_RTX5090] = {"rtx5090", "GeForce RTX 5090", {120, 170, 170, 48, 1536, KIB(99), KIB(100), MIB(96)}, MIB(32117)},
    [CARD_MIG] = {"mig", "A100 MIG 1g.5gb", {80, 14, 14, 64, 2048, KIB(163), KIB(164), MIB(5)}, MIB(4864)},
};

enum status card_find(const char *name, const struct card **card)
{
    struct label plain = {""}, valid = {""};
    for (const char *letter = name; *letter; letter++)
        if (!strchr(" -_", *letter))
            TEXT_APPEND(plain.text, "%c", tolower((unsigned char)*letter));
    for (const struct card *known = cards; known < cards + CARDS; known++) {
        if (text_equal(plain.text, known->name)) {
            *card = known;
            return STATUS_OK;
        }
        TEXT_JOIN(valid.text, ", ", "%s", known->name);
    }
    return FAIL(STATUS_USAGE, "--like: '%s' is not valid; the valid values are %s", name, valid.text);
}

/* Nothing is raised, since blocks that wait for each other must all be resident. sm_ids and warp_ids stay, since
 * kernels index by the real %smid and %warpid. */
struct device_limits card_limits_within(const struct card *card, struct device_limits real)
{
    const struct device_limits *wanted = &card->limits;
    real.compute_capability = MIN(real.compute_capability, wanted->compute_capability);
    real.sm_count = MIN(real.sm_count, wanted->sm_count);
    real.threads_per_sm = MIN(real.threads_per_sm, wanted->threads_per_sm);
    real.shared_bytes_per_block = MIN(real.shared_bytes_per_block, wanted->shared_bytes_per_block);
    real.shared_bytes_per_sm = MIN(real.shared_bytes_per_sm, wanted->shared_bytes_per_sm);
    real.l2_bytes = MIN(real.l2_bytes, wanted->l2_bytes);
    return real;
}
