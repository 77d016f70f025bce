// A Linux container's CPU quota. A container sees every core of its host, but is stopped for the rest of each period
// once it has used its share, so threads beyond the quota make steps stall.
#pragma once

#include <stdint.h>

// The cores' worth of time that the process's control groups allow, rounded up; UINT32_MAX if they set no limit. `root`
// is put before /proc and /sys, and is empty except in tests.
uint32_t quota_cores(const char *root);
