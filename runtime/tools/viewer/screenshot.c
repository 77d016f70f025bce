// From OpenGL's pixels to libpng.
#include "runtime/tools/viewer/screenshot.h"
#include "runtime/tools/viewer/list.h"

#include <epoxy/gl.h>
#include <png.h>

bool screenshot_write(Output *output, int width, int height)
{
    void *pixels = resize_or_exit(NULL, (size_t)width * (size_t)height, 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    const int bottom_row_first = -3 * width;
    const bool encoded = png_image_write_to_stdio(&image, output_stream(output), 0, pixels, bottom_row_first, NULL);
    free(pixels);
    const bool saved = output_check(output) &&
                       (encoded || complain("cannot encode the screenshot: %s", image.message)) && outputs_close() &&
                       outputs_publish();
    outputs_discard();
    return saved;
}
