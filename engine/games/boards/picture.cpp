#include <cmath>

#include "games/boards/picture.hpp"

#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

constexpr size_t kWarmColours = 255;  // the last of the palette's 256 is for cold cells

// Van der Walt and Smith's viridis, whose lightness rises evenly, through nine of its colours.
std::vector<Colour> board_palette() {
  constexpr std::array<Colour, 9> kViridis{{{68, 1, 84},
                                            {71, 45, 123},
                                            {59, 82, 139},
                                            {44, 114, 142},
                                            {33, 145, 140},
                                            {40, 174, 128},
                                            {94, 201, 98},
                                            {173, 220, 48},
                                            {253, 231, 37}}};
  std::vector<Colour> palette(kWarmColours + 1, {255, 255, 255});
  for (size_t index = 0; index < kWarmColours; ++index) {
    const double place = real(index * (kViridis.size() - 1)) / real(kWarmColours - 1);
    const size_t below = std::min(static_cast<size_t>(place), kViridis.size() - 2);
    for (size_t channel = 0; channel < 3; ++channel) {
      const double mixed =
          std::lerp(kViridis.at(below).at(channel), kViridis.at(below + 1).at(channel), place - real(below));
      palette[index].at(channel) = static_cast<u8>(std::lround(mixed));
    }
  }
  return palette;
}

}  // namespace

BoardPicture::BoardPicture(const Board& board)
    : cells_per_spot_(ceil_div(std::max(board.rows, board.columns), kMaxSide)),
      pixels_per_spot_(std::max<u64>(kMaxSide / std::max(board.rows, board.columns), 1)),
      width_(ceil_div(board.columns, cells_per_spot_)),
      height_(ceil_div(board.rows, cells_per_spot_)),
      values_(width_ * height_),
      is_cold_(width_ * height_) {}

void BoardPicture::add(u64 row, std::span<const BoardCell> cells) {
  const u64 first_spot = row / cells_per_spot_ * width_;
  const bool has_corners = row % cells_per_spot_ == 0;
  for (const auto [column, value] : cells) {
    if (value == 0) is_cold_[first_spot + column / cells_per_spot_] = 1;
    if (has_corners && column % cells_per_spot_ == 0) values_[first_spot + column / cells_per_spot_] = value;
  }
}

std::string BoardPicture::as_png() const {
  const u64 largest = std::max<u64>(std::ranges::max(values_), 1);
  std::vector<u8> pixels;
  for (u64 y = 0; y < height_ * pixels_per_spot_; ++y) {
    for (u64 spot = y / pixels_per_spot_ * width_, end = spot + width_; spot < end; ++spot) {
      const u64 colour = is_cold_[spot] != 0 ? kWarmColours : values_[spot] * (kWarmColours - 1) / largest;
      pixels.insert(pixels.end(), pixels_per_spot_, static_cast<u8>(colour));
    }
  }
  return encode_png(pixels, width_ * pixels_per_spot_, board_palette());
}

}  // namespace sievekit::detail::inline games_layer
