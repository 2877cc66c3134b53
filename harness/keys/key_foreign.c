#include "key_foreign.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"

#include <stdlib.h>
#include <strings.h>

/* The file's name is an argument, so that it needs quoting for the shell alone. */
#define TO_NPY(imports, array)                                                                                         \
    "python3 -c 'import sys, numpy" imports "; f = sys.argv[1]; numpy.save(f + \".npy\", " array ")'"
#define PIXELS TO_NPY(", PIL.Image", "numpy.asarray(PIL.Image.open(f))")

static const struct foreign {
    const char *extensions, *magic, *what, *command;
} formats[] = {
    {"mtx", "%%MatrixMarket", "a Matrix Market file; its entries' rows, from 0, become a .npy",
     TO_NPY(", scipy.io, scipy.sparse", "scipy.sparse.coo_matrix(scipy.io.mmread(f)).row")},
    {"gz", "\x1F\x8B", "compressed; it is unpacked", "gunzip -k --"},
    {"xz", "\xFD\x37zXZ", "compressed; it is unpacked", "unxz -k --"},
    {"zst", "\x28\xB5\x2F\xFD", "compressed; it is unpacked", "unzstd --"},
    {"npz", "PK\3\4", "a zip archive; the first array of a .npz becomes a .npy",
     TO_NPY("", "next(iter(numpy.load(f).values()))")},
    {"pgm,ppm,pbm", NULL, "an image; its pixels, stretched to 8 or 16 bits, become a .npy", PIXELS},
    {"png,jpg,jpeg,tif,tiff,bmp", "\x89PNG", "an image; its pixels become a .npy", PIXELS},
    {"parquet", "PAR1\x15", "a Parquet table; its first column (or another in place of 0) becomes a .npy",
     TO_NPY(", pandas", "pandas.read_parquet(f).iloc[:, 0].to_numpy()")},
    {"pt,pth", NULL, "a PyTorch file; its tensor becomes a .npy",
     TO_NPY(", torch", "torch.load(f, map_location=\"cpu\", weights_only=True).detach().numpy()")},
    {"xlsx", NULL, "a workbook; its first sheet becomes a .csv",
     "python3 -c 'import sys, pandas; f = sys.argv[1]; "
     "pandas.read_excel(f, header=None).to_csv(f + \".csv\", header=False, index=False)'"},
};

static enum status refuse(const char *name, const struct foreign *format)
{
    /* The tools need a real file, and some go by its extension. */
    char *argument = text_listed(format->extensions, path_extension(name).text)
                         ? text_for_shell(name)
                         : text_new("FILE.%.*s", (int)strcspn(format->extensions, ","), format->extensions);
    failure_set("%s: this is %s with: %s %s", name, format->what, format->command, argument);
    free(argument);
    return STATUS_USAGE;
}

enum status key_foreign_by_extension(const char *path)
{
    for (const struct foreign *format = formats; format < formats + LENGTH(formats); format++)
        if (text_listed(format->extensions, path_extension(path).text))
            return refuse(path, format);
    return STATUS_OK;
}

enum status key_foreign_by_content(const char *name, const char *start)
{
    for (const struct foreign *format = formats; format < formats + LENGTH(formats); format++)
        if (format->magic && strncasecmp(start, format->magic, strlen(format->magic)) == 0)
            return refuse(name, format);
    return STATUS_OK;
}

enum status key_foreign_among_raw(const char *name, const char *start)
{
    for (const struct foreign *format = formats; format < formats + LENGTH(formats); format++)
        if (format->magic && strlen(format->magic) >= 4 && strncmp(start, format->magic, strlen(format->magic)) == 0)
            return refuse(name, format);
    return STATUS_OK;
}
