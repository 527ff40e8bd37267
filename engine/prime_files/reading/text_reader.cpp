// Text is parsed once, when it is opened, by the reader that its name or its first characters call for.
#include "base/text.hpp"
#include "io/text/utf16.hpp"
#include "io/words.hpp"
#include "prime_files/lists/readers.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// Whether the text begins with {" or [{", apart from white space. An array of C or Python does not.
bool opens_as_json(TextInput& input) {
  constexpr size_t kOpeningBytes = 256;
  std::string opening(input.look_ahead(kOpeningBytes).substr(0, kOpeningBytes));
  std::erase_if(opening, is_space);
  return opening.starts_with("{\"") || opening.starts_with("[{\"");
}

ListFindings read_list(TextInput& input, const Input& request, Format named, ListStore& store) {
  input.forbid_nul();
  if (is_json(named) || (request.format.empty() && opens_as_json(input)))
    return read_json_list(input, request, store);
  if (is_delimited(named) || !request.column.empty()) return read_table_list(input, request, store);
  return read_plain_list(input, request, named == Format::bfile, store);
}

class TextReader final : public PrimeReader {
 public:
  TextReader(Origin origin, const Input& request, const ByteSource& source, std::optional<StoredBytes> file,
             const Storage& storage)
      : PrimeReader(std::move(origin)),
        store_(columns(), has_utf16_mark(origin_.first_bytes) ? std::nullopt : std::move(file), storage.spool) {
    origin_.plain_bytes = 0;
    const auto counted_source = [&](std::span<char> buffer) {
      const size_t size = source(buffer);
      origin_.plain_bytes += size;
      sum_.add({buffer.data(), size});
      return size;
    };
    TextInput input(counted_source, origin_.path);
    const ListFindings findings = read_list(input, request, origin_.format, store_);
    if (origin_.format != Format::tsv || findings.format != Format::csv) origin_.format = findings.format;
    origin_.first_index = findings.first_index;
    origin_.lines_passed_over = findings.lines_passed_over;
  }

  [[nodiscard]] u64 chunks() const override { return store_.chunks(); }
  [[nodiscard]] u64 rows_before(u64 chunk) const override { return store_.rows_before(chunk); }
  [[nodiscard]] u128 start_of(u64 chunk) const override { return store_.start_of(chunk); }
  void load(u64 chunk, LoadedChunk& loaded) const override { store_.load(chunk, loaded); }

  // It is that of all the text.
  [[nodiscard]] u64 fingerprint(Job& /*job*/) const override { return sum_.value(); }

 private:
  ListStore store_;
  RunningChecksum sum_;
};

}  // namespace

std::unique_ptr<PrimeReader> open_text_reader(PrimeReader::Origin origin, const Input& input,
                                              const ByteSource& source, std::optional<StoredBytes> file,
                                              const Storage& storage) {
  return std::make_unique<TextReader>(std::move(origin), input, source, std::move(file), storage);
}

}  // namespace sievekit::detail::inline prime_files_layer
