package io.secstream.yahoo.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.yahoo.internal.storm.Tuning;
import io.secstream.yahoo.internal.workload.Workload;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** The benchmark at a toy size. Each trial checks its own counts, so finishing shows them right. */
class YahooBenchmarkTest {
  private static final Duration WINDOW = Duration.ofSeconds(1);
  private static final int EVENTS = 5000;
  private static final List<Integer> LOADS = List.of(5000);
  private static final Workload WORKLOAD = Workload.generate();

  /** They run side by side, since they mostly wait. */
  @Test
  @Tag("long")
  void allContestantsPassTheCheckWhichAWrongCountFails() {
    try (Testbed testbed = new Testbed()) {
      Arena arena = new Arena(testbed, WINDOW);
      CompletableFuture.allOf(
              Arrays.stream(Contestant.values())
                  .map(
                      contestant ->
                          CompletableFuture.runAsync(
                              () ->
                                  arena.trial(
                                      contestant,
                                      Tuning.LATENCY,
                                      trial -> examine(contestant, trial)),
                              task -> new Thread(task).start()))
                  .toArray(CompletableFuture[]::new))
          .join();
    }
  }

  @Test
  @Tag("long")
  void aWholeRunGivesEveryRatio() {
    BenchmarkReport report =
        new YahooBenchmark(new YahooBenchmark.Size(WINDOW, EVENTS, 1, LOADS, 3, 1))
            .run(message -> {});

    assertThat(report.ratios())
        .containsKeys(
            "p50_latency_vs_storm",
            "p99_latency_vs_storm",
            "max_rate_vs_storm",
            "max_rate_vs_plain");
  }

  private static void examine(Contestant contestant, Trial trial) {
    assertThat(trial.workOff(EVENTS).took()).isPositive();
    assertThat(trial.play(LOADS, 1).get(0).windows())
        .singleElement()
        .satisfies(window -> assertThat(window).hasSizeGreaterThan(90));
    assertWrongCountsFail(trial, trial.venue().trustedRedis());

    String table = contentsOf(trial.venue().cloudRedis());
    assertThat(table.length()).as("the ads are in the cloud's Redis").isGreaterThan(72_000);
    assertThat(WORKLOAD.campaignOfAd())
        .allSatisfy(
            (ad, campaign) ->
                assertThat(List.of(table.contains(ad), table.contains(campaign)))
                    .as("the cloud can read the table of %s", contestant)
                    .containsOnly(contestant != Contestant.SECSTREAM));
  }

  /** Changes one count by following the layout as Yahoo's tools do. */
  private static void assertWrongCountsFail(Trial trial, URI counts) {
    try (Jedis redis = new Jedis(counts)) {
      assertThat(redis.smembers("campaigns"))
          .containsExactlyInAnyOrderElementsOf(WORKLOAD.campaigns());
      String campaign = WORKLOAD.campaigns().get(0);
      String window = redis.hget(campaign, redis.lindex(redis.hget(campaign, "windows"), -1));
      assertThat(redis.hkeys(window)).containsExactlyInAnyOrder("seen_count", "time_updated");

      redis.hincrBy(window, "seen_count", 1);
      assertThatThrownBy(() -> trial.awaitCounts(Duration.ZERO))
          .hasMessageContainingAll("check failed", campaign);
      redis.hincrBy(window, "seen_count", -2);
      assertThatThrownBy(() -> trial.awaitCounts(Duration.ZERO))
          .hasMessageEndingWith("Redis lacks 1 view");
      redis.hincrBy(window, "seen_count", 1);
    }
  }

  /** All names and values, a byte to a character. */
  private static String contentsOf(URI address) {
    StringBuilder all = new StringBuilder();
    try (Jedis redis = new Jedis(address)) {
      for (String key : redis.keys("*")) {
        all.append(key).append(' ');
        if (redis.type(key).equals("hash")) {
          redis
              .hgetAll(key.getBytes(UTF_8))
              .forEach(
                  (field, value) ->
                      all.append(new String(field, StandardCharsets.ISO_8859_1))
                          .append(new String(value, StandardCharsets.ISO_8859_1)));
        } else {
          all.append(redis.get(key));
        }
      }
    }
    return all.toString();
  }
}
