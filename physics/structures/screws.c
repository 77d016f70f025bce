#include "physics/structures/screws.h"

// It sums the squares of the inverse Cholesky factor's rows, so the result is positive whatever the rounding.
Block block_inverse(const Block *block)
{
    double lower[6][6], scales[6];
    Screw rows[6];
    Block inverse = {0};
    UNROLLED
    for (int i = 0; i < 6; i++) {
        Screw row = {0};
        double pivot = block->rows[i].at[i];
        row.at[i] = 1;
        UNROLLED
        for (int j = 0; j < i; j++) {
            double entry = block->rows[i].at[j];
            for (int k = 0; k < j; k++)
                entry -= lower[i][k] * lower[j][k];
            lower[i][j] = entry * scales[j];
            pivot -= lower[i][j] * lower[i][j];
            screw_add_scaled(&row, &rows[j], -lower[i][j]);
        }
        scales[i] = inverse_root_of_pivot(pivot, block->rows[i].at[i]);
        rows[i] = (Screw){0};
        screw_add_scaled(&rows[i], &row, scales[i]);
        block_add_spring(&inverse, rows[i], 1);
    }
    return inverse;
}
