// `cairn cook`. `argv` holds what follows the command's name. Returns the exit status.
#pragma once

int cook_command(char **argv);
