// The one account of a job's memory. Planners estimate, and the account holds them to it: each large buffer is
// charged before it is allocated, so a wrong estimate ends the job with an error and cannot pass the cap.
#pragma once

#include <atomic>
#include <memory>

#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

class MemoryAccount {
 public:
  // What the code, the stack and the allocator take in a process of one thread, without any large buffer.
  static constexpr u64 kProcessBytes = u64{9} << 20;

  explicit MemoryAccount(u64 budget) : budget_(budget) {}

  // Null for the budget 0, which is no cap.
  static std::shared_ptr<MemoryAccount> for_budget(u64 budget) {
    return budget == 0 ? nullptr : std::make_shared<MemoryAccount>(budget);
  }

  [[nodiscard]] u64 budget() const { return budget_; }

  // Throws ErrorKind::memory, and charges nothing, if that would pass the budget.
  void charge(u64 bytes);
  void release(u64 bytes) noexcept { charged_ -= bytes; }

  // While this lives, the thread's buffers are charged to the account. A job without a cap has a null one.
  class Scope {
   public:
    explicit Scope(std::shared_ptr<MemoryAccount> account);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    friend class MemoryAccount;
    std::shared_ptr<MemoryAccount> account_;
    const Scope* outer_;
  };

  static std::shared_ptr<MemoryAccount> of_this_thread();

 private:
  u64 budget_;
  std::atomic<u64> charged_ = kProcessBytes;
};

// What one buffer has been charged. It may outlive the job.
class Charge {
 public:
  // Smaller blocks are part of what is reserved for the process.
  static constexpr u64 kMinBytes = u64{64} << 10;

  Charge() = default;
  explicit Charge(u64 bytes) { raise_to(bytes); }
  Charge(Charge&& other) noexcept = default;
  Charge& operator=(Charge&& other) noexcept {
    std::swap(account_, other.account_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Charge() {
    if (account_) account_->release(bytes_);
  }

  void raise_to(u64 bytes) {
    if (bytes >= kMinBytes && bytes > bytes_) raise(bytes);
  }
  [[nodiscard]] bool is_capped() const { return account_ != nullptr; }

 private:
  void raise(u64 bytes);

  std::shared_ptr<MemoryAccount> account_;
  u64 bytes_ = 0;
};

}  // namespace sievekit::detail::inline base_layer
