package io.secstream.yahoo.internal;

import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.yahoo.internal.redis.RedisCounts;
import io.secstream.yahoo.internal.redis.RedisProcess;
import io.secstream.yahoo.internal.storm.Tuning;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Venue;
import io.secstream.yahoo.internal.workload.Workload;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;

/** The Kafka and Storm on which contestants run, with windows of one size. */
record Arena(Testbed testbed, Duration window) {
  private static final Workload WORKLOAD = Workload.generate();

  /** Deploys a contestant with two new Redis servers, and has it measured once it runs. */
  void trial(Contestant contestant, Tuning tuning, Consumer<Trial> measure) {
    try (RedisProcess cloud = new RedisProcess();
        RedisProcess trusted = new RedisProcess();
        RedisCounts counts = new RedisCounts(trusted.address())) {
      Venue venue =
          new Venue(
              "yahoo-" + UUID.randomUUID(),
              testbed,
              cloud.address(),
              trusted.address(),
              WORKLOAD,
              window);
      Trial trial;
      try (Pipeline pipeline = contestant.start(venue, tuning)) {
        trial = new Trial(venue, pipeline, counts);
        trial.awaitStart();
        measure.accept(trial);
      }
      // A view that was counted twice may have come after all seemed right.
      trial.awaitCounts(Duration.ZERO);
    }
  }
}
