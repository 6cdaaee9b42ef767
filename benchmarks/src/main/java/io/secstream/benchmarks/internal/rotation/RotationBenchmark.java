package io.secstream.benchmarks.internal.rotation;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.benchmarks.internal.rotation.StreamContest.Heat;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What rotating keys costs a running stream, and what a large fleet costs the key manager. */
public final class RotationBenchmark implements Benchmark {
  private static final int READINGS_PER_RUN = 700_000;
  private static final List<Heat> HEATS =
      List.of(new Heat(1, 8), new Heat(2, 2), new Heat(5, 2), new Heat(10, 2));

  private static final FleetGrowth.Sizes FLEETS = new FleetGrowth.Sizes(10_000, 100_000, 200);

  private final int readingsPerRun;
  private final List<Heat> heats;
  private final FleetGrowth.Sizes fleets;

  public RotationBenchmark() {
    this(READINGS_PER_RUN, HEATS, FLEETS);
  }

  RotationBenchmark(int readingsPerRun, List<Heat> heats, FleetGrowth.Sizes fleets) {
    this.readingsPerRun = readingsPerRun;
    this.heats = heats;
    this.fleets = fleets;
  }

  @Override
  public String name() {
    return "rotation";
  }

  @Override
  public String description() {
    return "Sums while keys rotate, against steady keys; enrolling and rotating 100,000 devices";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Samples samples = new Samples();
    try (Testbed testbed = new Testbed()) {
      // First, because the memory that stopped topologies free bit by bit would blur its figures.
      Map<String, Double> growth = new FleetGrowth(testbed, samples).measure(fleets, progress);
      Map<String, Double> ratios =
          new LinkedHashMap<>(
              new StreamContest(testbed, samples, readingsPerRun).hold(heats, progress));
      ratios.putAll(growth);
      return new BenchmarkReport(streamMethod() + " " + fleetMethod(), ratios, samples.figures());
    }
  }

  private String streamMethod() {
    return """
        Embedded Kafka, Storm and key manager in one JVM. %d devices send a name and a value, summed \
        by name and minute under Paillier (2048 bits). A run is a backlog of %d readings, two \
        minutes of event time, timed until its last sum has been checked. A steady and a rotating \
        app take turns; ratios are of the medians of %s warm runs each, for %s key groups. Each \
        rotating run times one whole rotation: the key manager derives, publishes and activates a \
        key set and retires the old one, on the same cores; both tiers first use the key set of the \
        run before; one window spans the change. Not timed: devices fetch bundles and encrypt, and \
        the backlog is written, with ciphertexts reused under new sequence numbers. \
        whole_rotation_cpu is the difference between runs with next to no readings.\
        """
        .formatted(Senders.DEVICES, readingsPerRun, listed(Heat::runs), listed(Heat::groups));
  }

  private String fleetMethod() {
    return """
        Fleets of %d (before and after) and %d devices each get a token, a certificate and a bundle, \
        then fetch and confirm a new bundle until the old epoch is retired, with the store on disk. \
        %d threads call the endpoints without TLS; devices share a public key, and each certificate \
        is checked once. Memory is the growth of the live heap. Linear growth gives ratios of %d. \
        Another %d devices do the same over TLS with their own keys; those times include their side.\
        """
        .formatted(
            fleets.small(),
            fleets.large(),
            SimulatedFleet.THREADS,
            fleets.large() / fleets.small(),
            fleets.overTls());
  }

  private String listed(Function<Heat, Integer> number) {
    return heats.stream().map(number).map(String::valueOf).collect(Collectors.joining(", "));
  }
}
