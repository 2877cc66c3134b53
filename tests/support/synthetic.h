/* Made-up runs of 40 exact cases, c0 to c39, and one racy case. c0 to c9 are global atomics, and c39 is a ceiling. */
#pragma once

struct synthetic {
    const char *driver, *uuid, *started; /* NULL for defaults */
    int slowed;                          /* the first so many cases... */
    double slowdown;                     /* ...take this share longer */
    double overall;                      /* and every exact case this share */
    double noise;                        /* of each time, as a share; 0 is 0.2% */
    double resolution_ns;
    int processes;       /* 0 is 5 */
    const char *kernels; /* the kernel_hash, or NULL for a run with no hashes */
    int recoded;         /* the first so many cases have that as their code_hash; the others' never changes */
};

/* Each call has other noise. A case takes about 10 microseconds. */
void synthetic_write(const char *folder, struct synthetic run);

#define RUN(folder, ...) synthetic_write(folder, (struct synthetic){__VA_ARGS__})
