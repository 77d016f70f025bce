// What `cairn scale` found, as an SVG plot.
#include "runtime/tools/cli/scale.h"
#include "runtime/tools/gltf/printable.h"

#include <math.h>
#include <string.h>

// A file name can hold any bytes. Those that XML cannot carry are spelt out.
static void print_xml_text(const char *name, FILE *out)
{
    for (const char *text = name; *text;) {
        const size_t length = printable_length(text);
        if (!length)
            fprintf(out, "\\x%02x", (unsigned char)*text);
        else if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
}

// The plot, in pixels. Both axes are logarithmic, so that perfect scaling is the diagonal.
enum { LEFT = 60, TOP = 50, WIDTH = 540, HEIGHT = 360, LEGEND_TOP = TOP + HEIGHT + 66, LINE = 20 };

typedef struct Axes {
    unsigned most_threads;
    double lowest; // speed-up
} Axes;

static double x_of(const Axes *axes, double threads)
{
    return LEFT + WIDTH * log2(threads) / log2(axes->most_threads);
}

static double y_of(const Axes *axes, double speedup)
{
    const double height = log2(fmax(speedup, axes->lowest) / axes->lowest) / log2(axes->most_threads / axes->lowest);
    return TOP + HEIGHT * (1 - fmin(height, 1));
}

static Axes choose_axes(const Scaling *scaling)
{
    Axes axes = {CAIRN_PROFILE_PREDICTIONS, 1};
    for (const Curve *curve = scaling->curves; curve < scaling->curves + scaling->curve_count; curve++) {
        for (unsigned threads = 1; threads <= CAIRN_MAX_THREADS; threads++) {
            while (is_measured(curve, threads) && axes.most_threads < threads)
                axes.most_threads *= 2;
            while (is_measured(curve, threads) && measured_speedup(curve, threads) < axes.lowest)
                axes.lowest /= 2;
        }
    }
    return axes;
}

static void print_axes(const Axes *axes, FILE *out)
{
    for (unsigned threads = 1; threads <= axes->most_threads; threads *= 2) {
        const double x = x_of(axes, threads);
        fprintf(out, "<path d=\"M%.1f %dv%d\" stroke=\"#e3e3e3\"/>\n", x, TOP, HEIGHT);
        fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%u</text>\n", x, TOP + HEIGHT + 18, threads);
    }
    for (int power = ilogb(axes->lowest); power <= ilogb(axes->most_threads); power++) {
        const double speedup = ldexp(1, power), y = y_of(axes, speedup);
        fprintf(out, "<path d=\"M%d %.1fh%d\" stroke=\"#e3e3e3\"/>\n", LEFT, y, WIDTH);
        fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%gx</text>\n", LEFT - 8, y + 4, speedup);
    }
    fprintf(out, "<path d=\"M%d %.1fL%d %d\" stroke=\"#aaa\"/>\n", LEFT, y_of(axes, 1), LEFT + WIDTH, TOP);
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">threads</text>\n", LEFT + WIDTH / 2,
            TOP + HEIGHT + 38);
}

static void print_curve(const Axes *axes, const Curve *curve, unsigned index, FILE *out)
{
    // Okabe and Ito's colours, which stay apart for colour-blind readers.
    static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
    const char *color = colors[index % (sizeof colors / sizeof *colors)];
    fprintf(out, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"6 4\" points=\"", color);
    for (unsigned threads = 1; is_predicted(threads); threads++)
        fprintf(out, "%.1f,%.1f ", x_of(axes, threads), y_of(axes, curve->predicted[threads]));
    fputs("\"/>\n", out);
    for (unsigned threads = 1; threads <= CAIRN_MAX_THREADS; threads++)
        if (is_measured(curve, threads))
            fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\" fill=\"%s\"/>\n", x_of(axes, threads),
                    y_of(axes, measured_speedup(curve, threads)), color);
    fprintf(out, "<text x=\"%d\" y=\"%u\" fill=\"%s\">", LEFT, LEGEND_TOP + index * LINE, color);
    print_xml_text(curve->scene, out);
    fprintf(out, ": %u bodies, %.3g ms on one thread</text>\n", (unsigned)curve->bodies, curve->step_ms[1]);
}

void scaling_print_svg(const Scaling *scaling, FILE *out)
{
    const Axes axes = choose_axes(scaling);
    const unsigned width = LEFT + WIDTH + 30, height = LEGEND_TOP + scaling->curve_count * LINE;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" "
            "font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            width, height, width, height);
    fprintf(out, "<text x=\"%d\" y=\"20\" font-weight=\"bold\">Speed-up over one thread</text>\n", LEFT);
    fprintf(out,
            "<text x=\"%d\" y=\"38\" fill=\"#555\">Dots: measured on %u cores. Dashes: predicted, without memory "
            "bandwidth.</text>\n",
            LEFT, (unsigned)scaling->cores);
    print_axes(&axes, out);
    for (unsigned i = 0; i < scaling->curve_count; i++)
        print_curve(&axes, &scaling->curves[i], i, out);
    fputs("</svg>\n", out);
}
