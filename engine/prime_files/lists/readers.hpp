// The three readers of lists in text. Each has a small grammar, which docs/files.md gives, and refuses what is
// outside it with the line and a remedy. None knows English, or any program's habits of printing.
#pragma once

#include "io/text/text_input.hpp"
#include "prime_files/lists/store.hpp"

namespace sievekit::detail::inline prime_files_layer {

// What a reader has learnt of the text, besides its list.
struct ListFindings {
  Format format;
  u64 lines_passed_over = 0;         // titles, remarks and comments
  std::optional<u64> first_index{};  // of a b-file
};

// With `is_bfile`, the file's name or the caller has said so.
ListFindings read_plain_list(TextInput& input, const Input& request, bool is_bfile, ListStore& store);
ListFindings read_table_list(TextInput& input, const Input& request, ListStore& store);
ListFindings read_json_list(TextInput& input, const Input& request, ListStore& store);

}  // namespace sievekit::detail::inline prime_files_layer
