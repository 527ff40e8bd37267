#include "parallel/meter.hpp"

#include "base/errors.hpp"
#include "kernels/floating_point.hpp"

namespace sievekit::detail::inline parallel_layer {

void Meter::start() {
  caller_ = std::this_thread::get_id();
  if (options_.progress) since_report_.emplace();
  poll();
}

void Meter::advance(u64 work) {
  if (options_.progress) done_.fetch_add(work, std::memory_order_relaxed);
  poll();
}

void Meter::poll() {
  constexpr double kSecondsBetweenReports = 0.1;
  refuse_if_cancelled();
  if (std::this_thread::get_id() != caller_ || !since_report_) return;
  if (since_report_->seconds() >= kSecondsBetweenReports) report();
}

void Meter::poll_at_once() {
  refuse_if_cancelled();
  if (since_report_) report();
}

void Meter::refuse_if_cancelled() const {
  if (options_.cancel != nullptr && options_.cancel->load(std::memory_order_relaxed))
    fail(ErrorKind::cancelled, "cancelled");
}

void Meter::report() {
  since_report_.emplace();
  const u64 done = std::min(done_.load(std::memory_order_relaxed), total_);
  in_host_mode(options_.progress)(Progress{done, total_});
}

}  // namespace sievekit::detail::inline parallel_layer
