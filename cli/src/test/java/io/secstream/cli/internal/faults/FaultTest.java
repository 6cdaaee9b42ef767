package io.secstream.cli.internal.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.command.Call;
import io.secstream.crypto.internal.format.PaillierKeyFormat;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/**
 * Processes are killed under load and during a rotation, and every result comes right, just once.
 */
class FaultTest {
  private static final int SOAK_MINUTES = 20;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final Random random = new Random(Long.getLong("faults.seed", 1));
  private LoadedCluster cluster;

  @BeforeEach
  void start() throws Exception {
    cluster = new LoadedCluster(directory);
    cluster.start();
    cluster.playAnHourDuring(() -> null);
  }

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  /**
   * One test, since a cluster is slow to start. The frozen worker, at a minute, is left to the
   * next.
   */
  @Test
  void resultsStayExactThroughKillsAndTheCloudHoldsNoSecret() throws Exception {
    round(List.of(Fault.SUPERVISOR, Fault.CLOUD_WORKER, Fault.REDIS, Fault.KEY_MANAGER));
    cluster.publishNewPrices();
    round(List.of(Fault.TRUSTED_WORKER, Fault.NIMBUS, Fault.KAFKA));

    assertThat(cluster.command("results", "billing").expect(0).out())
        .contains("billed: ", LoadedCluster.ownerOf("planted-mill"));
    assertThat(cluster.command("status", "--json").expect(0).out())
        .contains("\"readings\" : " + cluster.sent());
    requireNoSecretInTheCloud();
    assertThat(cluster.command("stop", "billing").expect(0).out()).contains("is stopped");
  }

  @Test
  @Tag("long")
  void resultsStayExactThroughFortyFaults() throws Exception {
    List<Fault> faults =
        new ArrayList<>(
            Collections.nCopies(5, List.of(Fault.values())).stream()
                .flatMap(List::stream)
                .toList());
    Collections.shuffle(faults, random);
    for (Fault fault : faults) {
      long started = System.nanoTime();
      round(List.of(fault));
      System.out.printf(
          "%s: exact after %d s, with %d readings so far%n",
          fault, Duration.ofNanos(System.nanoTime() - started).toSeconds(), cluster.sent());
    }
  }

  @Test
  @Tag("long")
  void workersHeapsStayLevelWhileKeysAreRotatedAndDestroyed() throws Exception {
    Map<String, List<Long>> heaps =
        Map.of("cloud", new ArrayList<>(), "trusted", new ArrayList<>());
    for (int minute = 0; minute < SOAK_MINUTES; minute++) {
      cluster.playAnHourDuring(
          () -> {
            long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
            cluster.command("keys", "rotate").expect(0);
            cluster.command("keys", "destroy", "--retired", "--wait", "1m").expect(0);
            TimeUnit.NANOSECONDS.sleep(end - System.nanoTime());
            return null;
          });
      for (String tier : heaps.keySet()) {
        List<String> histogram = ask(tier, "GC.class_histogram").lines().toList();
        heaps
            .get(tier)
            .add(Long.parseLong(histogram.get(histogram.size() - 1).split("\\s+", -1)[2]) >> 10);
      }
    }
    System.out.println(
        "Live heap in KiB, by minute, for " + cluster.sent() + " readings: " + heaps);
    heaps
        .values()
        .forEach(
            heap ->
                assertThat(Collections.max(heap.subList(SOAK_MINUTES / 2, SOAK_MINUTES)))
                    .isLessThan(Collections.max(heap.subList(0, SOAK_MINUTES / 2)) * 11 / 10));
  }

  private void round(List<Fault> faults) throws Exception {
    cluster.playAnHourDuring(
        () -> {
          CompletableFuture<Call> rotation =
              CompletableFuture.supplyAsync(
                  () -> cluster.command("keys", "rotate", "--wait", "0s"),
                  task -> new Thread(task).start());
          Thread.sleep(random.nextInt(1500));
          List<Fault.Mend> mends = new ArrayList<>();
          for (Fault fault : faults) {
            mends.add(fault.strike(cluster.processes));
          }
          Thread.sleep(random.nextInt(2000));
          for (Fault.Mend mend : mends) {
            mend.run();
          }
          // A rotation that breaks off says so, and is finished by the server.
          assertThat(rotation.join().status()).isIn(0, 1);
          Thread.sleep(1000);
          return null;
        });
  }

  /** The trusted worker's heap shows that the search would find each of them. */
  private void requireNoSecretInTheCloud() throws Exception {
    Path dumps = Files.createDirectories(cluster.layout.cloud().resolve("dumps"));
    ask("cloud", "GC.heap_dump", "-all", dumps.resolve("worker.hprof").toString());
    Path control = Files.createDirectories(directory.resolve("control"));
    ask("trusted", "GC.heap_dump", control.resolve("worker.hprof").toString());
    try (Jedis redis = new Jedis(cluster.processes.config().cloudRedis());
        OutputStream out = Files.newOutputStream(dumps.resolve("redis"))) {
      assertThat(redis.keys("*")).isNotEmpty();
      for (byte[] key : redis.keys("*".getBytes(UTF_8))) {
        out.write(key);
        for (Map.Entry<byte[], byte[]> field : redis.hgetAll(key).entrySet()) {
          out.write(field.getKey());
          out.write(field.getValue());
        }
      }
    }
    TrustedBundle keys = cluster.secretKeys();
    List<byte[]> secrets = new ArrayList<>(List.of(keys.sealingKey().reveal()));
    for (HeldKeys keySet : keys.keySets()) {
      keySet
          .material()
          .forEach(
              (family, key) ->
                  secrets.add(
                      Arrays.copyOf(
                          family.scheme().isPaillier() ? lowBytesOfAPrime(key) : key.reveal(),
                          24)));
    }
    secrets.add("planted-".getBytes(UTF_8));

    assertThat(secretsUnder(control, secrets)).hasSameSizeAs(secrets);
    assertThat(secretsUnder(cluster.layout.cloud(), secrets)).isEmpty();
    assertThat(
            secretsUnder(cluster.layout.cloud(), List.of("cloud-readings".getBytes(UTF_8)))
                .values()
                .iterator()
                .next())
        .contains("worker.hprof", "worker.log");
  }

  private static byte[] lowBytesOfAPrime(SecretBytes key) {
    byte[] prime = PaillierKeyFormat.PRIVATE.decode(key.reveal()).numbers().get(0).toByteArray();
    return Arrays.copyOfRange(prime, prime.length - 24, prime.length);
  }

  /** For each secret that is found, by its place, the names of the files that hold it. */
  private static Map<Integer, Set<String>> secretsUnder(Path folder, List<byte[]> secrets)
      throws IOException {
    Map<Integer, Set<String>> found = new TreeMap<>();
    // Daemons replace some of their files all the time, and a listing by File skips those that
    // went.
    Deque<File> unread = new ArrayDeque<>(List.of(folder.toFile()));
    for (File file; (file = unread.poll()) != null; ) {
      if (!Files.isSymbolicLink(file.toPath()) && !file.getName().matches(".*(\\.jar|index)")) {
        unread.addAll(List.of(Objects.requireNonNullElse(file.listFiles(), new File[0])));
        String content = contentOf(file);
        for (int i = 0; i < secrets.size(); i++) {
          if (content.contains(new String(secrets.get(i), StandardCharsets.ISO_8859_1))) {
            found.computeIfAbsent(i, absent -> new TreeSet<>()).add(file.getName());
          }
        }
      }
    }
    return found;
  }

  private static String contentOf(File file) throws IOException {
    try {
      return file.isFile() ? Files.readString(file.toPath(), StandardCharsets.ISO_8859_1) : "";
    } catch (NoSuchFileException e) {
      return "";
    }
  }

  private String ask(String tier, String... command) throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                cluster.processes.workerPids(tier).get(0).toString()));
    words.addAll(List.of(command));
    Process jcmd = new ProcessBuilder(words).redirectErrorStream(true).start();
    String answer = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    assertThat(jcmd.waitFor()).as(answer).isZero();
    return answer;
  }
}
