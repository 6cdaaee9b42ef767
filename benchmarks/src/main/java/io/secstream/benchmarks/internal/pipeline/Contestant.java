package io.secstream.benchmarks.internal.pipeline;

import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.List;
import java.util.Locale;

/** The ways of running a query that are compared. */
enum Contestant {
  /** An ordinary plaintext topology: what a Storm user would otherwise write. */
  STORM,
  /** SecStream's own plan with encryption off: the limit for any scheme. */
  PLAIN,
  PAILLIER,
  SAHE;

  static final List<Contestant> ENCRYPTED = List.of(PAILLIER, SAHE);

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Pipeline start(String name, SumQuery query, MeterLoad load, Arena arena) {
    CompileOptions options =
        CompileOptions.defaults()
            .withPartitions(Pipeline.PARTITIONS)
            .withPlaintext(this == PLAIN)
            .withAdditive(this == SAHE ? Scheme.SAHE : Scheme.PAILLIER);
    return this == STORM
        ? new OrdinaryPipeline(name, query, arena.cluster(), arena.aim())
        : new SecStreamPipeline(name, query, load, options, arena);
  }
}
