#include "window/png.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <fstream>
#include <vector>

namespace window {

bool save_png(const Canvas& canvas, const std::string& path) {
    constexpr int channels = 3;
    std::vector<std::uint8_t> rgb;
    for (const std::uint32_t pixel : canvas.pixels())
        for (const int shift : {16, 8, 0}) rgb.push_back(static_cast<std::uint8_t>(pixel >> shift));

    // The bytes go through a stream because stb, given a path, would not report a full disk.
    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* bytes, int count) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    const bool encoded =
        stbi_write_png_to_func(write, &file, canvas.columns(), canvas.rows(), channels, rgb.data(), 0) != 0;
    file.close();
    return encoded && !file.fail();
}

} // namespace window
