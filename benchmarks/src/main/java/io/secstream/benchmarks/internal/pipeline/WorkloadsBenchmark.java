package io.secstream.benchmarks.internal.pipeline;

import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Throughput where SecStream does better or worse than on the queries that are its headline. */
public final class WorkloadsBenchmark implements Benchmark {
  private record Course(String name, MeterQuery query, Duration tick, List<Contestant> ours) {}

  private static final List<Contestant> BOTH = List.of(Contestant.PAILLIER, Contestant.SAHE);
  private static final List<Course> COURSES =
      List.of(
          new Course("q1", MeterQuery.Q1, Duration.ofSeconds(1), List.of(Contestant.PAILLIER)),
          new Course("q2_sparse", MeterQuery.Q2, Duration.ofMinutes(1), BOTH),
          new Course("q6_vertex", MeterQuery.Q6_VERTEX, Duration.ofSeconds(1), BOTH));

  private final Tournament.Size size = Tournament.Size.FULL;

  @Override
  public String name() {
    return "workloads";
  }

  @Override
  public String description() {
    return "Throughput of a count, of one reading from each meter in a window, and of a vertex";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    List<Tournament.Heat> heats = new ArrayList<>();
    for (Course course : COURSES) {
      MeterLoad load = new MeterLoad(size.meters(), course.tick());
      Stream.concat(Contestant.BASELINES.stream(), course.ours().stream())
          .forEach(
              each -> heats.add(new Tournament.Heat(course.name(), course.query(), load, each)));
    }
    Tournament tournament = new Tournament(heats, size, progress);
    Map<String, Double> ratios = new LinkedHashMap<>();
    for (Course course : COURSES) {
      for (Contestant ours : course.ours()) {
        for (Contestant baseline : Contestant.BASELINES) {
          ratios.put(
              course.name() + "_" + ours.label() + "_vs_" + baseline.label(),
              tournament.ratio(course.name(), ours, baseline));
        }
      }
    }
    String method =
        """
         Q1 only counts, so nothing is under an additive scheme. In "q2_sparse" meters report once \
        a minute, and so once in each window. "q6_vertex" computes Q6 in a vertex.\
        """;
    return new BenchmarkReport(Tournament.method(size) + method, ratios, tournament.figures());
  }
}
