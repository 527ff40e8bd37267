#include "io/byte_source.hpp"

namespace sievekit::detail::inline io_layer {

ByteSource source_of(int descriptor, const std::string& name) {
  return [=](std::span<char> buffer) { return read_some(descriptor, buffer, name); };
}

std::string peek(ByteSource& source, size_t size) {
  std::string start(size, '\0');
  size_t filled = 0;
  bool has_ended = false;
  while (filled < size && !has_ended) {
    const size_t got = source(std::span(start).subspan(filled));
    filled += got;
    has_ended = got == 0;
  }
  start.resize(filled);

  source = [kept = start, rest = std::move(source), has_ended](std::span<char> buffer) mutable -> size_t {
    if (kept.empty()) return has_ended ? 0 : rest(buffer);  // a terminal would wait for a second end
    const size_t given = kept.copy(buffer.data(), buffer.size());
    kept.erase(0, given);
    return given;
  };
  return start;
}

File copy_to_temporary(const ByteSource& source) {
  File file = File::temporary();
  std::string buffer(size_t{256} << 10, '\0');
  u64 offset = 0;
  while (const size_t size = source(buffer)) {
    file.write_at(offset, {buffer.data(), size});
    offset += size;
  }
  return file;
}

}  // namespace sievekit::detail::inline io_layer
