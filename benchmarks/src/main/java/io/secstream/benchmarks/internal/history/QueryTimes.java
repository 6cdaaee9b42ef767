package io.secstream.benchmarks.internal.history;

import static java.util.Objects.requireNonNull;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.protocol.internal.result.Result;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks archives of several sizes in turn, so that none has a warmer JVM than another. */
final class QueryTimes {
  private final Samples samples;
  private final Map<Archive, Owner> owners = new LinkedHashMap<>();

  QueryTimes(List<Archive> archives, Samples samples) {
    this.samples = samples;
    archives.forEach(archive -> owners.put(archive, archive.newOwner()));
  }

  static String seriesOf(Question question, Archive archive) {
    return question.label() + "_" + Samples.label(archive.readings());
  }

  /** The first warm-up also fetches the keys, and makes any order codes. */
  void measure(Question question, int warmUps, int runs) {
    Map<Archive, List<List<String>>> expected = new HashMap<>();
    for (Archive archive : owners.keySet()) {
      expected.put(archive, archive.plain().answer(question));
      for (int run = 0; run < Math.min(runs, HistoryBenchmark.SLOW_RUNS); run++) {
        Laps laps = new Laps();
        var unused = archive.plain().answer(question);
        samples.add(seriesOf(question, archive) + "_plain", "ms", laps.millis());
      }
    }
    for (int run = -warmUps; run < runs; run++) {
      for (Map.Entry<Archive, Owner> owner : owners.entrySet()) {
        Archive archive = owner.getKey();
        String series = seriesOf(question, archive);
        Laps laps = new Laps();
        HistoryQuery query = archive.compile(question, owner.getValue());
        double compiling = laps.millis();
        List<Result> rows = Answers.of(query);
        double running = laps.millis();
        Answers.require(series, rows, requireNonNull(expected.get(archive)));
        if (run >= 0) {
          samples.add(series, "ms", compiling + running);
          if (question == Question.SUM) {
            samples.add(series + "_compiled", "ms", running);
          }
        }
      }
    }
  }
}
