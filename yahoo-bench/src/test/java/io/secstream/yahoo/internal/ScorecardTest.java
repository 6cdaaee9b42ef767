package io.secstream.yahoo.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.yahoo.internal.redis.RedisCounts;
import io.secstream.yahoo.internal.workload.CampaignWindow;
import io.secstream.yahoo.internal.workload.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScorecardTest {
  private static final long WINDOW_MILLIS = 10_000;

  private final Scorecard scores = new Scorecard();

  @BeforeEach
  void addRates() {
    scores.add(Contestant.STORM, backlog(10_500));
    scores.add(Contestant.PLAIN, backlog(2000));
    scores.add(Contestant.SECSTREAM, backlog(4000));
  }

  @Test
  void aLatencyRatioIsTheWorstOfTheLoadsThatStormSustains() {
    addLoad(1000, 10, 60);
    addLoad(2000, 10, 110);
    addLoad(3000, 600, 5000);

    assertThat(scores.report("").ratios())
        .containsEntry("p50_latency_vs_storm", 1.2)
        .containsEntry("p99_latency_vs_storm", 1090.0 / 990)
        .containsEntry("p50_latency_vs_storm_at_1k", 1.1)
        .doesNotContainKey("p50_latency_vs_storm_at_3k");
  }

  @Test
  void stormsRateLeavesOutItsWaitForTheLastWrite() {
    addLoad(1000, 10, 10);

    assertThat(scores.report("").ratios())
        .containsEntry("max_rate_vs_storm", 2.5)
        .containsEntry("max_rate_vs_plain", 0.5);
  }

  @Test
  void oneSlowWindowShowsInTheTail() {
    List.of(10, 10, 400).forEach(delay -> addLoad(1000, 10, delay));

    assertThat(scores.report("").figures())
        .contains(new Figure("secstream_p99_latency_at_1k", "ms", 1360, 990, 1380));
  }

  @Test
  void thereIsNoRatioIfStormSustainsNoLoad() {
    addLoad(1000, 600, 10);

    assertThatThrownBy(() -> scores.report("")).hasMessageContaining("kept up with none");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 255, 500, 999})
  void noPhaseOfTheWritesIsLucky(long phaseMillis) {
    Workload workload = Workload.generate();
    Map<CampaignWindow, RedisCounts.Stored> stored = new HashMap<>();
    for (int campaign = 0; campaign < workload.campaigns().size(); campaign++) {
      long write = phaseMillis;
      while (write < WINDOW_MILLIS - workload.leadMillis(campaign)) {
        write += 1000;
      }
      stored.put(
          new CampaignWindow(workload.campaigns().get(campaign), 0),
          new RedisCounts.Stored(1, write));
    }

    assertThat(Trial.latencies(workload, stored, 0, WINDOW_MILLIS))
        .containsExactlyInAnyOrder(evenlyFrom(phaseMillis % 10));
  }

  private void addLoad(int perSecond, long stormDelay, long ourDelay) {
    for (Contestant contestant : Contestant.values()) {
      long delay = contestant == Contestant.STORM ? stormDelay : ourDelay;
      scores.add(contestant, new Trial.Step(perSecond, List.of(evenlyFrom(delay)), 1));
    }
  }

  private static long[] evenlyFrom(long least) {
    return LongStream.range(0, 100).map(i -> least + 10 * i).toArray();
  }

  private static Trial.Backlog backlog(long millis) {
    return new Trial.Backlog(1_000_000, 1, Duration.ofMillis(millis), 1);
  }
}
