package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.Testbed;
import java.util.Properties;
import java.util.function.Function;

/** The embedded Kafka and Storm on which the contestants take turns. */
final class Arena implements AutoCloseable {
  private final Testbed testbed = new Testbed();
  private final OrdinaryTopology.Aim aim;
  private int trials;

  Arena(OrdinaryTopology.Aim aim) {
    this.aim = aim;
  }

  /** Starts a contestant on new topics, and returns what {@code measure} finds of it. */
  <T> T trial(Contestant contestant, MeterQuery query, MeterLoad load, Function<Trial, T> measure) {
    String name = "trial-" + ++trials;
    Properties before = (Properties) System.getProperties().clone();
    contestant.systemProperties().forEach(System::setProperty);
    try (Pipeline pipeline = contestant.start(name, query, load, this)) {
      return measure.apply(new Trial(pipeline, query, load, testbed));
    } finally {
      System.setProperties(before);
      testbed.deleteTopics();
    }
  }

  OrdinaryTopology.Aim aim() {
    return aim;
  }

  Testbed testbed() {
    return testbed;
  }

  @Override
  public void close() {
    testbed.close();
  }
}
