package io.secstream.benchmarks.internal.history;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Query time against the rows that history has, and what sharing and re-keying cost. */
public final class HistoryBenchmark implements Benchmark {
  /** For what takes longer with more rows. */
  static final int SLOW_RUNS = 3;

  private final List<Integer> sizes;
  private final int runs;
  private final int terms;

  public HistoryBenchmark() {
    this(List.of(10_000, 100_000, 1_000_000), 50, 1000);
  }

  HistoryBenchmark(List<Integer> sizes, int runs, int terms) {
    this.sizes = sizes;
    this.runs = runs;
    this.terms = terms;
  }

  @Override
  public String name() {
    return "history";
  }

  @Override
  public String description() {
    return "Queries over 10,000 to a million stored readings; sharing, decryption and re-keying";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Samples samples = new Samples();
    progress.accept("Timing re-encryption and decryption");
    new SchemeCosts(samples, terms, Math.min(runs, 11)).measure();
    try (Testbed testbed = new Testbed()) {
      measureKeyChanges(testbed, samples, progress);
      return new BenchmarkReport(
          method(), measureQueries(testbed, samples, progress), samples.figures());
    }
  }

  private void measureKeyChanges(Testbed testbed, Samples samples, Consumer<String> progress) {
    for (Scheme scheme : List.of(Scheme.PAILLIER, Scheme.EC_ELGAMAL)) {
      String label = scheme.name().toLowerCase(Locale.ROOT);
      progress.accept("Timing key changes under " + label);
      try (Archive archive = new Archive(testbed, KeyChanges.app(label), scheme, sizes.get(0))) {
        archive.send();
        archive.store();
        KeyChanges changes = new KeyChanges(archive, samples);
        changes.measureReadings(label + "_rekeyed_anew", false);
        if (scheme == Scheme.EC_ELGAMAL) {
          changes.measureReadings(label + "_rekeyed_by_token", true);
          changes.measureResults();
        }
        archive.seal();
      }
    }
  }

  private Map<String, Double> measureQueries(
      Testbed testbed, Samples samples, Consumer<String> progress) {
    List<Archive> archives = new ArrayList<>();
    try {
      for (int readings : sizes) {
        String label = Samples.label(readings);
        progress.accept("Encrypting and storing " + label + " readings");
        Archive archive =
            new Archive(testbed, Reading.app("rows-" + label).build(), Scheme.PAILLIER, readings);
        archives.add(archive);
        archive.send();
        Laps laps = new Laps();
        archive.store();
        samples.add("stored_" + label, "readings/s", laps.rateOf(readings));
        archive.seal();
      }
      Archive largest = archives.get(archives.size() - 1);
      samples.add("database_size", "bytes/reading", (double) largest.bytes() / largest.readings());
      QueryTimes times = new QueryTimes(archives, samples);
      for (Question question : Question.values()) {
        progress.accept("Timing the query " + question.label());
        if (question.isQuick()) {
          times.measure(question, 2 * runs, runs);
        } else {
          times.measure(question, 1, Math.min(runs, SLOW_RUNS));
        }
      }
      return ratios(samples, archives.get(0), largest);
    } finally {
      archives.forEach(Archive::close);
    }
  }

  private static Map<String, Double> ratios(Samples samples, Archive smallest, Archive largest) {
    String few = QueryTimes.seriesOf(Question.SUM, smallest);
    String many = QueryTimes.seriesOf(Question.SUM, largest);
    Map<String, Double> ratios = new LinkedHashMap<>();
    ratios.put("million_vs_ten_thousand", samples.median(many) / samples.median(few));
    ratios.put(
        "million_vs_ten_thousand_compiled",
        samples.median(many + "_compiled") / samples.median(few + "_compiled"));
    ratios.put("million_vs_plain_sqlite", samples.median(many) / samples.median(many + "_plain"));
    return ratios;
  }

  private String method() {
    return """
        %d meters each encrypt a reading every %d minutes, with 2048-bit Paillier. They go through embedded \
        Kafka and Storm into a SQLite database for each size; "stored" is the service's rate on that backlog. \
        Each query's range is all but the first and last hour. Its time runs from the SQL to the decrypted rows, over \
        HTTP on loopback, with the keys and order codes at hand; "compiled" leaves out the inventory and the reading of \
        the SQL. Times are medians of %d warm runs, or of %d where the rows matter, with the sizes taking turns. "Plain" is \
        the same SQL on an indexed plaintext table in SQLite, without roll-ups, and every answer must equal its answer. The ratios \
        are of the time of "sum", so less is better. Re-keying and results are one run each, on %d readings and their hourly sums. \
        Re-encryption and decryption are on one thread, from wire bytes, with subgroup checks and re-randomisation, on BLS12-381 \
        and P-256; a sum has %d random terms of its width. Pilatus reports 1,136 re-encryptions a second, at 80-bit security.\
        """
        .formatted(
            Reading.METERS, Reading.PERIOD.toMinutes(), runs, SLOW_RUNS, sizes.get(0), terms);
  }
}
