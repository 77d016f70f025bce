// What `cairn scale` found, as a table and as CSV.
#include "runtime/tools/cli/names.h"
#include "runtime/tools/cli/scale.h"

static bool has_row(const Curve *curve, unsigned threads)
{
    return is_measured(curve, threads) || (is_predicted(threads) && (threads & (threads - 1)) == 0);
}

void scaling_print_table(const Scaling *scaling, FILE *out)
{
    for (const Curve *curve = scaling->curves; curve < scaling->curves + scaling->curve_count; curve++) {
        print_name(curve->scene, out);
        fprintf(out, ": %u bodies, serial fraction %.2f%%\n  threads   step ms  measured  predicted\n",
                (unsigned)curve->bodies, 100 * curve->serial_fraction);
        for (unsigned threads = 1; threads <= CAIRN_MAX_THREADS; threads++) {
            if (!has_row(curve, threads))
                continue;
            if (is_measured(curve, threads))
                fprintf(out, "  %7u %9.3f %8.2fx", threads, curve->step_ms[threads], measured_speedup(curve, threads));
            else
                fprintf(out, "  %7u %19s", threads, "");
            if (is_predicted(threads))
                fprintf(out, " %9.2fx", curve->predicted[threads]);
            fputc('\n', out);
        }
        fputc('\n', out);
    }
    fprintf(out,
            "Measured on %u cores. Predictions give every thread a core of its own, and leave out\n"
            "memory bandwidth and moving data between caches.\n",
            (unsigned)scaling->cores);
}

void scaling_print_csv(const Scaling *scaling, FILE *out)
{
    fputs("scene,bodies,threads,step_ms,measured_speedup,predicted_speedup\n", out);
    for (const Curve *curve = scaling->curves; curve < scaling->curves + scaling->curve_count; curve++) {
        for (unsigned threads = 1; threads <= CAIRN_MAX_THREADS; threads++) {
            if (!has_row(curve, threads))
                continue;
            print_csv_name(curve->scene, out);
            fprintf(out, ",%u,%u,", (unsigned)curve->bodies, threads);
            if (is_measured(curve, threads))
                fprintf(out, "%.6g,%.4g,", curve->step_ms[threads], measured_speedup(curve, threads));
            else
                fputs(",,", out);
            if (is_predicted(threads))
                fprintf(out, "%.4g", curve->predicted[threads]);
            fputc('\n', out);
        }
    }
}
