#include "tables/run.hpp"

#include "base/errors.hpp"

namespace sievekit::detail::inline tables_layer {

Range table_range(u64 start, u64 stop) {
  if (start == 0) reject("arithmetic functions are not defined at 0; start at 1");
  return {start, stop};
}

u64 last_of(u64 start, size_t count) {
  table_range(start, start);
  if (count > 0 && count - 1 > kMax64 - start) reject("the table would run past 2^64-1");
  return start + count - 1;
}

TableRun::TableRun(Job& job, const TableQuery& query, const char* algorithm_name)
    : job_(job),
      algorithm_(table_maker_named(algorithm_name != nullptr ? algorithm_name : job.algorithm())),
      query_(query) {
  plan();
}

TableRun::TableRun(Job& job, const TableQuery& query, TableStage stage)
    : job_(job), algorithm_(table_maker_named(job.algorithm())), query_(query), stage_(std::move(stage)) {}

void TableRun::plan() {
  stage_ = job_.plan([&](const Resources& machine) {
    return query_.range.empty() ? TableStage{} : algorithm_.plan(query_, machine);
  });
}

void TableRun::aim_at(Range range) {
  if (range == query_.range) return;
  job_.withdraw(stage_);
  query_.range = range;
  plan();
}

void TableRun::run(FunctionRef<void(Block&, const Task&)> visit, const Consumer* consumer) {
  if (query_.range.empty()) return;
  const std::unique_ptr<TableMethod> method = stage_.open(job_, query_, stage_);
  PerWorker<Block> blocks(stage_.workers);
  const auto run_task = [&](const Task& task) {
    if (task.phase + 1 < stage_.phases.size()) return method->prepare(task);
    Block& block = blocks.get(task.worker, *method, task.worker);
    block.range_ = stage_.blocks[task.number];
    visit(block, task);
  };
  execute(job_, stage_, run_task, consumer);
  free_on_workers(job_, stage_.workers, blocks);
}

void run_for_reader(Job& job, const TableQuery& query, u64 lead_last,
                    FunctionRef<void(TableRun&, ReaderClock&)> read) {
  run_timing_reader(job, query, lead_last, 0, read);
}

}  // namespace sievekit::detail::inline tables_layer
