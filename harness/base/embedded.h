/* What the build puts in the binary; scripts/embed.sh writes the definitions. */
#pragma once

extern const char embedded_version[];
extern const char embedded_kernel_flags[];
extern const char embedded_kernel_hash[]; /* of the sources under kernels/ and the flags */

/* From scripts/code_hashes.sh. The list ends with a row that has no symbol. */
extern const struct embedded_code {
    const char *symbol;
    const void *descriptor; /* a struct strategy or a struct probe_set */
    const char *hash;
} embedded_code[];

extern const char embedded_style_gp[], embedded_bars_gp[], embedded_map_gp[], embedded_changes_gp[],
    embedded_series_gp[], embedded_curves_gp[], embedded_dots_gp[];
extern const char embedded_report_css[], embedded_palette_txt[];
