package io.secstream.cli.internal.demo;

import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.console.KeyConsole;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.run.Workspace;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.topologies.internal.smartmeter.MeterReading;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;

/** A street of meters on embedded servers, with the console, for trying a rotation by hand. */
public final class LiveDemo implements AutoCloseable {
  static final List<Street.Home> HOMES =
      List.of(
          new Street.Home("bakery", "north", false),
          new Street.Home("home-1", "north", false),
          new Street.Home("home-2", "north", false),
          new Street.Home("home-3", "south", false),
          new Street.Home("school", "south", false),
          new Street.Home("holiday-home", "south", true));

  private static final Duration CORRECTIONS = Duration.ofMinutes(2);
  private static final Duration SECOND = Duration.ofSeconds(1);

  /** How far it has got. */
  public record Standing(long readings, long exactWindows, long rotations) {}

  private final Deque<Closeable> stops = new ArrayDeque<>();
  private final LiveCheck check = new LiveCheck();
  private final Site site;
  private final Deployment deployment;
  private final Street street;
  private final ResultReader results;
  private Instant next;
  private long readings;

  /** Starts the servers in the workspace, which stops Kafka and Storm again. */
  public LiveDemo(Workspace workspace, Path logs, ProgressLine progress) throws IOException {
    this(HOMES, workspace, logs, progress);
  }

  LiveDemo(List<Street.Home> homes, Workspace workspace, Path logs, ProgressLine progress)
      throws IOException {
    try {
      LoadedApp app = LoadedApp.of(topology(), CompileOptions.defaults());
      progress.step("Starting Kafka and Storm");
      EmbeddedCluster cluster =
          workspace.startCluster(logs.resolve("cloud.log"), logs.resolve("trusted.log"));
      KeyConsole console = new KeyConsole(KafkaAccess.at(cluster.kafka().bootstrapServers()));
      stops.push(console::close);
      site = Site.embedded(cluster, workspace.trusted(), null, console);
      stops.push(site::close);
      deployment =
          Deployment.register(
              app, site, AppClock.LIVE, homes.stream().map(Street.Home::group).distinct().toList());
      deployment.start();
      progress.step("Enrolling " + Counted.of(homes.size(), "meter"));
      street = new Street(homes, site, app.plan().app(), workspace.trusted());
      stops.push(street::close);
      deployment.requirePlaced();
      results = deployment.results();
      stops.push(results::close);
    } catch (IOException | RuntimeException e) {
      try (Closeable started = this::close) {
        throw e;
      }
    }
    // The first window is to be as full as the others.
    long window = LiveCheck.WINDOW.toSeconds();
    next = Instant.ofEpochSecond((Instant.now().getEpochSecond() / window + 1) * window);
  }

  /** The key manager, as the operator calls it. */
  public KeyClient keys() {
    return site.keys();
  }

  /** Waits for the next second, has the meters send, and checks the results that have come. */
  public Standing step() throws IOException, InterruptedException {
    Thread.sleep(Math.max(0, Duration.between(Instant.now(), next).toMillis()));
    // After a suspend, the missed readings would be too late.
    if (next.isBefore(Instant.now().minus(CORRECTIONS.dividedBy(4)))) {
      next = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }
    for (MeterReading reading : street.send(next)) {
      check.sent(reading);
      readings++;
    }
    next = next.plus(SECOND);
    results.poll(SECOND.dividedBy(10), check::given);
    Set<String> revoked =
        site.keyStatus().apps().get(0).revoked().stream()
            .map(KeyStatus.Revoked::device)
            .collect(Collectors.toSet());
    long watermark = Math.max(0, results.watermarkMillis());
    return new Standing(
        readings,
        check.confirm(revoked, watermark - CORRECTIONS.plus(LiveCheck.WINDOW).toMillis()),
        deployment.describe().getRotations());
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(stops.toArray(Closeable[]::new));
  }

  private static SecTopology topology() {
    String windows =
        "TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '"
            + LiveCheck.WINDOW.toSeconds()
            + "' SECOND))";
    return SecTopology.builder("street").stream(
            StreamSchema.builder(Street.STREAM)
                .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
                .time(Field.timestamp("ts"))
                .field(Field.decimal("kw", 3).withRange(0, 1000))
                .lateness(SECOND)
                .corrections(CORRECTIONS)
                .build())
        .query(
            LiveCheck.BY_HOME,
            "SELECT window_start, meter, SUM(kw) AS total FROM "
                + windows
                + " GROUP BY window_start, window_end, meter")
        .query(
            LiveCheck.TOTAL,
            "SELECT window_start, SUM(kw) AS total FROM "
                + windows
                + " GROUP BY window_start, window_end")
        .build();
  }
}
