#include "ranking_grid.h"

#include "along.h"
#include "harness/base/memory.h"

#include <stdlib.h>

static bool agree_on(const struct record *a, const struct record *b, enum axis axis)
{
    return axis_get(&a->workload, axis) == axis_get(&b->workload, axis);
}

static int compare_counters(const void *left, const void *right)
{
    return workload_order(&(*(const struct record *const *)left)->workload,
                          &(*(const struct record *const *)right)->workload, ~AXIS_BIT(AXIS_COUNTERS));
}

static void add_cell(struct grid *grid, const struct ranking *ranking)
{
    size_t row = 0;
    *APPEND(grid->cells, grid->count) = *ranking;
    while (row < grid->row_count && !agree_on(grid->rows[row], ranking->first, AXIS_COUNTERS))
        row++;
    if (row == grid->row_count)
        *APPEND(grid->rows, grid->row_count) = ranking->first;
    if (!grid->column_count || !agree_on(grid->columns[grid->column_count - 1], ranking->first, AXIS_DISTRIBUTION))
        *APPEND(grid->columns, grid->column_count) = ranking->first;
}

struct grid grid_around(const struct run *run, const struct record *member)
{
    struct grid grid = {0};
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        if (ranking.count && along_same_line(ranking.first, member, GRID_AXES))
            add_cell(&grid, &ranking);
    if (grid.rows)
        qsort(grid.rows, grid.row_count, sizeof *grid.rows, compare_counters);
    return grid;
}

struct grid grid_main(const struct run *run)
{
    const struct record *first = NULL;
    bool whole = true;
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        if (!ranking.count)
            continue;
        if (text_equal(ranking.first->sweep, "counters"))
            return grid_around(run, ranking.first);
        first = first ? first : ranking.first;
        whole &= along_same_line(ranking.first, first, GRID_AXES);
    }
    return first && whole ? grid_around(run, first) : (struct grid){0};
}

const struct ranking *grid_cell(const struct grid *grid, size_t row, size_t column)
{
    for (const struct ranking *cell = grid->cells; cell < grid->cells + grid->count; cell++)
        if (agree_on(cell->first, grid->rows[row], AXIS_COUNTERS) &&
            agree_on(cell->first, grid->columns[column], AXIS_DISTRIBUTION))
            return cell;
    return NULL;
}

void grid_free(struct grid *grid)
{
    free(grid->cells);
    free(grid->rows);
    free(grid->columns);
}
