// The clock, and the progress bar on standard error, which shows only when that is a terminal.
#pragma once

#include <stdint.h>

double seconds_now(void);

// Cheap to call at every step: it draws ten times a second at most.
void progress_show(uint32_t done, uint32_t total);
void progress_erase(void);
