package io.secstream.yahoo.internal;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.yahoo.internal.redis.RedisCounts;
import io.secstream.yahoo.internal.workload.AdEvent;
import io.secstream.yahoo.internal.workload.CampaignWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The views that have been sent, counted plainly, against which Redis is checked. */
final class SentViews {
  private final List<String> campaigns;
  private final long windowMillis;

  /** By a window's start, the count of each campaign. */
  private final Map<Long, long[]> counts = new HashMap<>();

  SentViews(List<String> campaigns, Duration window) {
    this.campaigns = campaigns;
    this.windowMillis = window.toMillis();
  }

  void note(AdEvent event, long timeMillis) {
    if (event.eventType().equals(AdEvent.VIEW)) {
      counts
          .computeIfAbsent(
              timeMillis / windowMillis * windowMillis, start -> new long[campaigns.size()])[
          event.campaign()]++;
    }
  }

  /**
   * How many views Redis has yet to count.
   *
   * @throws RunFailedException if a window has more than were sent, which no waiting can mend
   */
  long missingFrom(Map<CampaignWindow, RedisCounts.Stored> stored) {
    long missing = counts.values().stream().flatMapToLong(Arrays::stream).sum();
    for (Map.Entry<CampaignWindow, RedisCounts.Stored> entry : stored.entrySet()) {
      long sent = viewsOf(entry.getKey());
      long counted = entry.getValue().views();
      if (sent == 0 || counted > sent) {
        throw new RunFailedException(
            "the benchmark's check failed: Redis has %d views of campaign %s from %s, but %d were sent"
                .formatted(
                    counted,
                    entry.getKey().campaign(),
                    Instant.ofEpochMilli(entry.getKey().startMillis()),
                    sent));
      }
      missing -= counted;
    }
    return missing;
  }

  private long viewsOf(CampaignWindow window) {
    long[] ofWindow = counts.get(window.startMillis());
    int campaign = campaigns.indexOf(window.campaign());
    return ofWindow == null || campaign < 0 ? 0 : ofWindow[campaign];
  }
}
