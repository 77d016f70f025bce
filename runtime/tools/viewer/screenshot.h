// Saves the picture as a PNG file, which appears whole or not at all.
#pragma once

#include "runtime/tools/cli/output.h"

// Reads the framebuffer that is bound. Complains and returns false on failure. Either way the output is done with.
bool screenshot_write(Output *output, int width, int height);
