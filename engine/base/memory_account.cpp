#include "base/memory_account.hpp"

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"

namespace sievekit::detail::inline base_layer {
namespace {

thread_local const MemoryAccount::Scope* innermost_scope = nullptr;

}  // namespace

void MemoryAccount::charge(u64 bytes) {
  u64 before = charged_.load();
  do {
    const u64 after = saturating_add(before, bytes);
    if (after > budget_)
      fail(ErrorKind::memory, "this job needs over {} of memory, but the budget is {}", size_text(after),
           size_text(budget_));
  } while (!charged_.compare_exchange_weak(before, before + bytes));
}

MemoryAccount::Scope::Scope(std::shared_ptr<MemoryAccount> account)
    : account_(std::move(account)), outer_(innermost_scope) {
  innermost_scope = this;
}

MemoryAccount::Scope::~Scope() { innermost_scope = outer_; }

std::shared_ptr<MemoryAccount> MemoryAccount::of_this_thread() {
  return innermost_scope != nullptr ? innermost_scope->account_ : nullptr;
}

void Charge::raise(u64 bytes) {
  if (!account_) account_ = MemoryAccount::of_this_thread();
  if (!account_) return;
  account_->charge(bytes - bytes_);
  bytes_ = bytes;
}

}  // namespace sievekit::detail::inline base_layer
