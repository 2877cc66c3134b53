// The source of each group in groups.mk. nvcc puts a hash of a source's path into its code, so the source must not lie in
// the build folder, which would then change the group's code_hash.
#include GROUP_FILE
