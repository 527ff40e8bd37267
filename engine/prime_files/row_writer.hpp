// From tasks to an Output.
#pragma once

#include "io/rows/prime_rows.hpp"
#include "parallel/job.hpp"
#include "parallel/turns.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail {

// Tasks encode their rows in parallel, and then get their places in order.
class RowWriter {
 public:
  struct Encoded {
    Appender<u64> held;  // for b-files: the primes, until their line numbers are known
    Bytes bytes;
    u64 checksum = 0;
    u64 rows = 0;
    u64 covered = 0;  // the last row's first member
    Sink::Write write;
  };

  RowWriter(const PrimeRows& encoder, Sink& sink, u64 max_rows)
      : encoder_(encoder),
        columns_(encoder.columns()),
        sink_(sink),
        max_rows_(max_rows),
        rows_numbered_(sink.at().rows) {}

  // Tasks are numbered from 0. `read` visits the task's numbers, in runs of whole rows.
  void encode(u64 task, FunctionRef<void(NumbersVisitor)> read, Encoded& encoded);

  // Leaves encoded.write to be run. Returns false once the sink has `max_rows` rows.
  bool reserve(Encoded& encoded);

 private:
  const PrimeRows& encoder_;
  size_t columns_;
  Sink& sink_;
  u64 max_rows_;
  Turns turns_;
  u64 rows_numbered_;
};

}  // namespace sievekit::detail
