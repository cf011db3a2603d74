// What a file pays to include carom.
#include <carom/carom.hpp>
