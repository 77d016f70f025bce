// `cairn diff`: where two recordings part.
#pragma once

// `argv` holds what follows "diff". Returns the exit status.
int diff_command(char **argv);
