// A game's own C++, which shares inline code with the static glTF library's, and must link beside it.
#include <stdexcept>
#include <string>

int parse_level_number(const char *text);

int parse_level_number(const char *text)
{
    try {
        return std::stoi(text);
    } catch (const std::exception &) {
        return 0;
    }
}
