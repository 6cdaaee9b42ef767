package io.secstream.benchmarks.internal.history;

import io.secstream.api.History;
import io.secstream.api.SecTopology;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.results.HistorySink;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.history.internal.share.Recipient;
import io.secstream.history.internal.share.ScopeReader;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.GrantRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.RotateRequest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/**
 * What it costs to keep and share an hourly query's results, and to re-key them and the readings.
 */
final class KeyChanges {
  private static final String SCOPE = "hourly";
  private static final String PLAIN_HOURS =
      "SELECT meter, SUM(watts) AS total FROM readings GROUP BY ts / 3600000, meter";

  private final Archive archive;
  private final Samples samples;

  KeyChanges(Archive archive, Samples samples) {
    this.archive = archive;
    this.samples = samples;
  }

  static SecTopology app(String name) {
    return Reading.app(name)
        .query(
            SCOPE,
            """
            SELECT meter, SUM(watts) AS total
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
            GROUP BY window_start, window_end, meter
            """)
        .history(SCOPE, History.forever())
        .build();
  }

  void measureResults() {
    int results = keepResults();
    Recipient recipient = grant();
    readAs(recipient);
    Laps laps = new Laps();
    readAs(recipient);
    samples.add("results_read_by_recipient", "results/s", laps.rateOf(results));
    rekey("results_rekeyed_by_token", SCOPE, results, true);
    sumAs(recipient);
    rekey("results_rekeyed_anew", SCOPE, results, false);
    for (int run = 0; run < HistoryBenchmark.SLOW_RUNS; run++) {
      samples.add("results_summed_for_recipient", "ms", sumAs(recipient));
    }
  }

  void measureReadings(String series, boolean byToken) {
    rekey(series, "readings", archive.readings(), byToken);
    Answers.require(
        series,
        Answers.of(archive.compile(Question.SUM_TO_THE_MINUTE, archive.newOwner())),
        archive.plain().answer(Question.SUM_TO_THE_MINUTE));
  }

  private int keepResults() {
    Deployment deployment = archive.deployment();
    List<Result> results = new ArrayList<>();
    try (ResultReader reader = deployment.results()) {
      var unused = reader.readAll(results::add);
    }
    try (HistorySink sink =
        new HistorySink(archive.operator(), archive.address(), deployment.describe())) {
      Laps laps = new Laps();
      sink.deliver(results, "all");
      samples.add("results_stored", "results/s", laps.rateOf(results.size()));
    }
    return results.size();
  }

  private Recipient grant() {
    String app = archive.deployment().plan().app();
    RecipientKey key = RecipientKey.random("analyst");
    requireDone(
        archive
            .operator()
            .call(
                Route.GRANT,
                GrantRequest.newBuilder()
                    .setApp(app)
                    .setScope(SCOPE)
                    .setCard(key.card().signed())
                    .build()));
    return new Recipient(key, app, archive.address(), Clock.systemUTC());
  }

  private void readAs(Recipient recipient) {
    List<Result> rows = new ArrayList<>();
    new ScopeReader(recipient, SCOPE).readStored(row -> rows.add(row.result()));
    Answers.require("a recipient", rows, archive.plain().answer(PLAIN_HOURS));
  }

  /** Returns the milliseconds that it took. */
  private double sumAs(Recipient recipient) {
    Laps laps = new Laps();
    List<Result> rows =
        Answers.of(
            new HistoryQuery(
                recipient.service(), recipient, "SELECT SUM(total) FROM " + SCOPE, false));
    double millis = laps.millis();
    Answers.require(
        "a recipient's sum", rows, archive.plain().answer("SELECT SUM(watts) FROM readings"));
    return millis;
  }

  private void rekey(String series, String shelf, int entries, boolean byToken) {
    String app = archive.deployment().plan().app();
    requireDone(
        archive.operator().call(Route.ROTATE, RotateRequest.newBuilder().setApp(app).build()));
    Rekeying rekeying =
        new Rekeying(archive.newOwner(), /* compromised= */ !byToken, /* dropDamaged= */ false);
    Laps laps = new Laps();
    List<Rekeying.Outcome> outcomes = rekeying.run(shelf::equals, (done, total) -> {});
    samples.add(series, "entries/s", laps.rateOf(entries));
    if (outcomes.stream().mapToLong(Rekeying.Outcome::moved).sum() != entries
        || outcomes.stream().anyMatch(outcome -> outcome.inPlace() != byToken)) {
      throw new RunFailedException(
          "the benchmark's re-keying went otherwise than planned: " + outcomes);
    }
  }

  private static void requireDone(Report report) {
    if (report.getFailuresCount() > 0) {
      throw new RunFailedException(report.getFailures(0));
    }
  }
}
