// A board's values or its cold cells, as rows or as a picture.
#include "base/text.hpp"
#include "games/boards/picture.hpp"
#include "games/boards/questions.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/cells.hpp"
#include "io/rows/row_writer.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

bool is_picture(const Output& output) {
  return output.format == "png" || (output.format.empty() && lower_case(output.path).ends_with(".png"));
}

Work<void> plan_picture(Job& job, const Board& board, bool is_only_cold, const Output& output) {
  const auto planned = std::make_shared<PlannedBoard>(job, board, is_only_cold, BoardPicture::kMemory);
  return [planned, &output] {
    const Form form{Format::raw64, compression_of_path(output.path)};
    RowWriter writer({form, {}}, output, {.form = form, .job = "a picture", .resumable = false});
    BoardPicture picture(planned->board());
    planned->solve([&](u64 row, std::span<const BoardCell> cells) { picture.add(row, cells); });
    writer.add_text(picture.as_png());
    writer.finish();
  };
}

std::vector<RowColumn> heap_columns(const Board& board, RowColumn::Kind kind) {
  return {{"a", board.rows - 1, kind}, {"b", board.columns - 1, kind}};
}

u64 heap_digits(const Board& board) { return digits_in(board.rows - 1) + digits_in(board.columns - 1); }

RowFormat board_format(const Board& board, const Output& output) {
  std::vector<RowColumn> columns = heap_columns(board, RowColumn::Kind::position);
  columns.push_back({.name = "value", .type = WordType::of<u32>()});
  return {choose_form(output, {Format::csv, Format::tsv, Format::npy}, "a table of two heaps"), columns};
}

// No row is finished until the last value is, so the whole table comes first. A resumed job works it out again.
class BoardWriter {
 public:
  BoardWriter(Job& job, const Board& board, const Output& output)
      : job_(job),
        output_(output),
        format_(board_format(board, output)),
        digits_(heap_digits(board) + digits_in(board.value_bound())),
        layout_(format_.layout("sg table " + board.name, board.cells(), digits_)) {
    plan_output(job, output, layout_);
    const Footprint table{saturating_mul(board.cells(), sizeof(u32))};
    planned_.emplace(job, board, false, table);
    const u64 tasks = ceil_div(board.cells(), kTaskCells);
    const Footprint rows{.per_slot = std::min(board.cells(), kTaskCells) * format_.row_bytes(digits_)};
    writing_ = job.plan("writing", {"encode", tasks}, table + rows, tasks);
  }

  void run() {
    const PlannedBoard& planned =
        *planned_;  // NOLINT(bugprone-unchecked-optional-access): the constructor has made it
    const Board& board = planned.board();
    RowWriter writer(format_, output_, layout_);
    const Buffer<u32> values(board.cells());
    planned.fill(values.data());
    const Partition parts(writer.rest({0, board.cells() - 1}), kTaskCells);
    writing_.phases[0].tasks = parts.count();
    writer.write(StageTasks{job_, writing_}, [&](const Task& task, RowWriter::Batch& batch) {
      const Range cells = parts[task.index];
      append(batch.bytes, board, cells.first, {&values[cells.first], cells.size()});
      batch.rows = cells.size();
      batch.covered = cells.last;
    });
    writer.finish();
  }

 private:
  static constexpr u64 kTaskCells = 32768;

  void append(Bytes& bytes, const Board& board, u64 first, std::span<const u32> values) const {
    if (is_binary(format_.format()))
      return bytes.append({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    const u64 max_row_bytes = format_.row_bytes(3 * kMaxDigits);
    u64 row = first / board.columns;
    u64 column = first % board.columns;
    for (const u32 value : values) {
      char* out = put_cell(put(bytes.room(max_row_bytes), format_.before(0)), row);
      out = put_cell(put(out, format_.before(1)), column);
      out = put_cell(put(out, format_.before(2)), value);
      bytes.keep(put(out, format_.after()));
      if (++column != board.columns) continue;
      column = 0;
      ++row;
    }
  }

  Job& job_;
  const Output& output_;
  RowFormat format_;
  u64 digits_;
  Layout layout_;
  std::optional<PlannedBoard> planned_;
  Stage writing_;
};

}  // namespace

Work<void> plan_write_board(Job& job, const RuleData& rule, const Extent& last, const Output& output) {
  rule.require_normal_play();
  if (is_picture(output)) return plan_picture(job, {rule, last}, false, output);
  return work_of<BoardWriter>(job, Board(rule, last), output);
}

Work<void> plan_write_cold_cells(Job& job, const RuleData& rule, const Extent& last, const Output& output) {
  const Board board(rule, last);
  if (is_picture(output)) return plan_picture(job, board, true, output);
  const RowFormat format(choose_form(output, {Format::csv, Format::tsv, Format::npy}, "cold positions"),
                         heap_columns(board, RowColumn::Kind::integer));
  // Every cell is cold or a move above a cold one.
  const Layout layout =
      format.layout("sg cold " + board.name, board.cells() / (board.max_options() + 1), heap_digits(board));
  plan_output(job, output, layout);
  return [&output, format, layout, planned = std::make_shared<PlannedBoard>(job, board, true)] {
    RowWriter writer(format, output, layout);
    planned->solve([&](u64 row, std::span<const BoardCell> cells) {
      for (const BoardCell cell : cells) writer.add({row, u64{cell.column}});
    });
    writer.finish();
  };
}

}  // namespace sievekit::detail::inline games_layer
