package io.secstream.cli.internal.bench;

import java.util.function.Consumer;

/** One benchmark of {@code secstream bench}. The command finds them through the service loader. */
public interface Benchmark {
  String name();

  /** What it measures, in one line. */
  String description();

  /** Measures SecStream and its baselines, telling {@code progress} what it is doing. */
  BenchmarkReport run(Consumer<String> progress);
}
