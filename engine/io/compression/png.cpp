#include <png.h>

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline io_layer {

std::string encode_png(std::span<const u8> pixels, size_t width, std::span<const Colour> palette) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(pixels.size() / width);
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = static_cast<png_uint_32>(palette.size());
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, palette.data()) == 0)
    fail(ErrorKind::io, "libpng could not encode the picture: {}", &image.message[0]);
  bytes.resize(size);
  return bytes;
}

}  // namespace sievekit::detail::inline io_layer
