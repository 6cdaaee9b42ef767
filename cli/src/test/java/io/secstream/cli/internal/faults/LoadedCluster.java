package io.secstream.cli.internal.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.cluster.ClusterLayout;
import io.secstream.cli.internal.cluster.ProcessCluster;
import io.secstream.cli.internal.command.Call;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Player;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.DeviceClient;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.result.Result;
import io.secstream.runtime.internal.trusted.KeyFeed;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/**
 * {@link Billing} on separate processes, fed by enrolled devices, with the right answers beside it.
 */
final class LoadedCluster implements AutoCloseable {
  static final List<String> METERS =
      List.of("planted-bakery", "planted-mill", "planted-forge", "planted-dairy");

  private static final Duration BETWEEN_READINGS = Duration.ofMillis(10);

  final ClusterLayout layout;
  final ProcessCluster processes;
  private final Path directory;
  private final Random random = new Random(1);
  private final Map<String, DeviceClient> devices = new TreeMap<>();
  private final Map<String, Integer> prices = new TreeMap<>();
  private final Map<String, Long> totals = new TreeMap<>();
  private final Map<String, List<String>> expected = new TreeMap<>();
  private final Map<String, List<String>> results = new TreeMap<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private String app;
  private Deployment deployment;
  private ResultReader reader;
  private int hour;
  private long sent;

  LoadedCluster(Path directory) {
    this.directory = directory;
    layout =
        new ClusterLayout(
            directory.resolve("cloud"),
            directory.resolve("trusted"),
            directory.resolve("cluster.yaml"));
    processes = new ProcessCluster(layout);
    opened.push(processes::down);
  }

  /** By the commands that an operator would use. */
  void start() throws IOException {
    processes.up(warning -> {});
    app = pack() + ":" + Billing.class.getName();
    command("submit", app, "--clock", "files").expect(0);
    Site site = Site.standing(processes.config());
    opened.push(site);
    deployment =
        Deployment.find(LoadedApp.load(app, CompileOptions.defaults()), site).orElseThrow();
    reader = deployment.results();
    opened.push(reader);
    for (String meter : METERS) {
      String token =
          command("keys", "enrol", meter, "--group", "group-" + devices.size() % 2).expect(0).out();
      DeviceClient.enrol(token, directory.resolve(meter));
      devices.put(meter, DeviceClient.open(directory.resolve(meter), site.kafka().settings()));
      opened.push(devices.get(meter));
    }
    publishNewPrices();
  }

  Call command(Object... arguments) {
    return Call.of(
        Stream.concat(Stream.of(arguments), Stream.of("--config", layout.config())).toArray());
  }

  /** They hold from the next hour that is played. */
  void publishNewPrices() throws IOException {
    METERS.forEach(meter -> prices.put(meter, random.nextInt(1, 101)));
    String rows =
        METERS.stream()
            .map(meter -> meter + "," + ownerOf(meter) + "," + prices.get(meter))
            .collect(joining("\n"));
    Path file = Files.writeString(directory.resolve("prices.csv"), "meter,owner,price\n" + rows);
    command("publish", app, "--input", "prices=" + file, "--from", startOf(hour)).expect(0);
  }

  static String ownerOf(String meter) {
    return "keeper-of-the-" + meter;
  }

  /**
   * Sends readings for as long as the work takes, then requires all results so far, each just once.
   */
  void playAnHourDuring(Callable<?> work) throws Exception {
    Map<String, Long> amounts = new TreeMap<>();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(
            () -> {
              for (int turn = 0; turn < METERS.size() || !done.get(); turn++) {
                send(METERS.get(turn % METERS.size()), amounts);
                LockSupport.parkNanos(BETWEEN_READINGS.toNanos());
              }
            },
            task -> new Thread(task).start());
    try {
      work.call();
    } finally {
      done.set(true);
    }
    load.join();
    amounts.forEach((owner, amount) -> note(expected, "billed", owner, amount));
    closeTheHour();
    assertThat(results.keySet()).isEqualTo(expected.keySet());
    expected.forEach(
        (key, values) -> assertThat(results.get(key)).as(key).containsExactlyElementsOf(values));
    results.clear();
    expected.clear();
  }

  long sent() {
    return sent;
  }

  TrustedBundle secretKeys() {
    KeySettings keys = processes.config().keys();
    return new KeyFeed(new IdentityFolder(keys.trusted()), keys.url(), "billing").current();
  }

  @Override
  public void close() throws Exception {
    if (!opened.isEmpty()) {
      try (AutoCloseable last = opened.removeLast()) {
        close();
      }
    }
  }

  private void send(String meter, Map<String, Long> amounts) {
    int kw = random.nextInt(-1000, 1001);
    try {
      devices.get(meter).publish("readings", Map.of("meter", meter, "ts", startOf(hour), "kw", kw));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sent++;
    amounts.merge(ownerOf(meter), (long) kw * prices.get(meter), Long::sum);
    note(expected, "totals", meter, totals.merge(meter, (long) kw, Long::sum));
  }

  private void closeTheHour() throws IOException {
    for (DeviceClient device : devices.values()) {
      device.flush();
    }
    long end = startOf(++hour).toEpochMilli();
    new Player(deployment).advanceTo(end);
    reader.readUntil(() -> reader.watermarkMillis() >= end, this::take);
    assertThat(
            List.of(
                reader.tally().getReadings(),
                reader.tally().getLate(),
                reader.tally().getUnusable()))
        .containsExactly(sent, 0L, 0L);
  }

  private void take(Result result) {
    assertThat(result.failure()).isNull();
    note(
        results,
        result.node(),
        result.values().get(0).toText(ZoneOffset.UTC),
        result.values().get(1).toText(ZoneOffset.UTC));
  }

  private static void note(Map<String, List<String>> rows, String node, String key, Object value) {
    rows.computeIfAbsent(node + " of " + key, absent -> new ArrayList<>()).add(value.toString());
  }

  private static Instant startOf(int hour) {
    return Instant.parse("2025-01-06T00:00:00Z").plus(Duration.ofHours(hour));
  }

  private Path pack() throws IOException {
    Path jar = directory.resolve("billing.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : List.of(Billing.class, Billing.Total.class)) {
        String name = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(name));
        try (InputStream code = type.getClassLoader().getResourceAsStream(name)) {
          code.transferTo(out);
        }
      }
    }
    return jar;
  }
}
