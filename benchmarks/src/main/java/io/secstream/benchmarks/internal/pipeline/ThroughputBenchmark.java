package io.secstream.benchmarks.internal.pipeline;

import static io.secstream.benchmarks.internal.pipeline.Contestant.PAILLIER;
import static io.secstream.benchmarks.internal.pipeline.Contestant.PAILLIER_GMP;
import static io.secstream.benchmarks.internal.pipeline.Contestant.PAILLIER_UNMASKED;
import static io.secstream.benchmarks.internal.pipeline.Contestant.PAILLIER_UNPACKED;
import static io.secstream.benchmarks.internal.pipeline.Contestant.SAHE;
import static io.secstream.benchmarks.internal.pipeline.Contestant.SAHE_UNMASKED;
import static io.secstream.benchmarks.internal.pipeline.MeterQuery.Q2;
import static io.secstream.benchmarks.internal.pipeline.MeterQuery.Q4;

import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.crypto.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Readings a second from Kafka to checked results, encrypted and in two plaintext ways. */
public final class ThroughputBenchmark implements Benchmark {
  private final Tournament.Size size;
  private final Set<MeterQuery> queries;

  public ThroughputBenchmark() {
    this(Tournament.Size.FULL, EnumSet.range(Q2, MeterQuery.Q6));
  }

  ThroughputBenchmark(Tournament.Size size, Set<MeterQuery> queries) {
    this.size = size;
    this.queries = queries;
  }

  @Override
  public String name() {
    return "throughput";
  }

  @Override
  public String description() {
    return "The smart-meter queries under Paillier and SAHE, against an ordinary plaintext topology";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    MeterLoad load = new MeterLoad(size.meters(), Duration.ofSeconds(1));
    List<Tournament.Heat> heats = new ArrayList<>();
    for (MeterQuery query : queries) {
      for (Contestant contestant : contestantsOf(query)) {
        heats.add(new Tournament.Heat(query.label(), query, load, contestant));
      }
    }
    Tournament tournament = new Tournament(heats, size, progress);
    return new BenchmarkReport(method(), ratios(tournament), tournament.figures());
  }

  /** Q2 has the most fields that it does not use, and Q4 the most sums to add into and pack. */
  private static List<Contestant> contestantsOf(MeterQuery query) {
    List<Contestant> all = new ArrayList<>(Contestant.MAIN);
    if (query == Q2) {
      Collections.addAll(all, PAILLIER_UNMASKED, SAHE_UNMASKED);
    } else if (query == Q4) {
      all.add(PAILLIER_UNPACKED);
      if (Backend.available().contains(Backend.GMP)) {
        all.add(PAILLIER_GMP);
      }
    }
    return all;
  }

  /** Each query's ratios and, without a query's name, the lowest of them. */
  private Map<String, Double> ratios(Tournament tournament) {
    Map<String, Double> ratios = new LinkedHashMap<>();
    Map<String, Double> byQuery = new LinkedHashMap<>();
    for (Contestant ours : List.of(PAILLIER, SAHE, PAILLIER_GMP, Contestant.PLAIN)) {
      for (Contestant baseline : Contestant.BASELINES) {
        String name = ours.label() + "_vs_" + baseline.label();
        for (MeterQuery query : queries) {
          if (ours != baseline && contestantsOf(query).contains(ours)) {
            double ratio = tournament.ratio(query.label(), ours, baseline);
            byQuery.put(query.label() + "_" + name, ratio);
            if (Contestant.MAIN.contains(ours)) {
              ratios.merge(name, ratio, Math::min);
            }
          }
        }
      }
    }
    if (queries.contains(Q2)) {
      ratios.put(
          "paillier_masking_gain", tournament.ratio(Q2.label(), PAILLIER, PAILLIER_UNMASKED));
      ratios.put("sahe_masking_gain", tournament.ratio(Q2.label(), SAHE, SAHE_UNMASKED));
    }
    if (queries.contains(Q4)) {
      ratios.put("packing_gain", tournament.ratio(Q4.label(), PAILLIER, PAILLIER_UNPACKED));
      ratios.put(
          "packing_gain_in_trusted_cpu",
          tournament.median(Q4.label(), PAILLIER_UNPACKED, "_trusted_cpu")
              / tournament.median(Q4.label(), PAILLIER, "_trusted_cpu"));
    }
    ratios.putAll(byQuery);
    return ratios;
  }

  private String method() {
    return Tournament.method(size)
        + """
         Meters report once a second. Each query of the smart-meter application runs alone, and a \
        ratio against a baseline without a query's name is the lowest. "unmasked" devices also send the meter's name \
        and the exact time, under AES-GCM; "unpacked" sums reach the trusted tier one by one.\
        """;
  }
}
