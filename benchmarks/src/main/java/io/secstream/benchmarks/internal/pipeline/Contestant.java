package io.secstream.benchmarks.internal.pipeline;

import java.util.Locale;

/** The ways of running a query that are compared. */
enum Contestant {
  /** An ordinary plaintext topology: what a Storm user would otherwise write. */
  STORM,
  /** SecStream's own plan with encryption off: the limit for any scheme. */
  PLAIN,
  PAILLIER;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Pipeline start(String name, SumQuery query, MeterLoad load, Arena arena) {
    return this == STORM
        ? new OrdinaryPipeline(name, query, arena.cluster())
        : new SecStreamPipeline(name, query, load, /* plaintext= */ this == PLAIN, arena);
  }
}
