package io.secstream.yahoo.internal;

import io.secstream.benchmarks.internal.harness.ThreadTimes;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.yahoo.internal.redis.RedisCounts;
import io.secstream.yahoo.internal.workload.CampaignWindow;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Venue;
import io.secstream.yahoo.internal.workload.Workload;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Producer;

/** Feeds one pipeline and times it. Each measurement ends with every count in Redis checked. */
final class Trial {
  /** Enough for each partition to meet nearly every ad. */
  private static final int FIRST_EVENTS = 20_000;

  /** How closely a backlog's events follow one another in event time. */
  private static final int BACKLOG_PER_SECOND = 100_000;

  /** Times are those in Redis, so looking seldom costs no precision. */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final int STRAGGLERS = 100;
  private static final Duration STANDSTILL = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** A backlog worked off, with the processor time of all Java threads. */
  record Backlog(int events, long bytes, Duration took, double processorSeconds) {}

  /**
   * One load's latencies.
   *
   * @param windows for each window, the milliseconds of each campaign that had a view in it
   * @param generatorMicros the processor time of the generator's thread for an event
   */
  record Step(int perSecond, List<long[]> windows, double generatorMicros) {}

  private final Venue venue;
  private final Pipeline pipeline;
  private final RedisCounts counts;
  private final SentViews sent;
  private final Generator generator;
  private final long windowMillis;

  Trial(Venue venue, Pipeline pipeline, RedisCounts counts) {
    this.venue = venue;
    this.pipeline = pipeline;
    this.counts = counts;
    sent = new SentViews(venue.workload().campaigns(), venue.window());
    generator = new Generator(venue.workload(), pipeline, sent);
    windowMillis = venue.window().toMillis();
  }

  Venue venue() {
    return venue;
  }

  /** Returns once the pipeline has counted some events, in windows that have long ended. */
  void awaitStart() {
    try (Producer<byte[], byte[]> producer = venue.testbed().newPromptProducer()) {
      generator.sendAtOnce(
          producer,
          startOfWindow(System.currentTimeMillis()) - 2 * windowMillis,
          BACKLOG_PER_SECOND,
          FIRST_EVENTS);
    }
    awaitCounts(PATIENCE);
  }

  /** Times a backlog, from when it appears until the last update in Redis. */
  Backlog workOff(int events) {
    try (Producer<byte[], byte[]> producer = venue.testbed().newBacklogProducer(venue.name())) {
      producer.beginTransaction();
      long bytes =
          generator.sendAtOnce(
              producer, startOfWindow(System.currentTimeMillis()), BACKLOG_PER_SECOND, events);
      System.gc();
      ThreadTimes before = ThreadTimes.now();
      long start = System.currentTimeMillis();
      producer.commitTransaction();
      long end =
          awaitCounts(PATIENCE, this::sendStragglers).values().stream()
              .mapToLong(RedisCounts.Stored::updatedMillis)
              .max()
              .orElseThrow();
      return new Backlog(
          events,
          bytes,
          Duration.ofMillis(end - start),
          ThreadTimes.now().since(before).totalSeconds());
    }
  }

  /**
   * Sends each load in turn, without a pause, for so many windows' ends. The first end comes at
   * least half a window into a load, and the load goes on for a fifth of one after the last.
   */
  List<Step> play(List<Integer> loads, int windowsPerLoad) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    double[] generatorMicros = new double[loads.size()];
    long firstStart;
    System.gc();
    try (Producer<byte[], byte[]> producer = venue.testbed().newLiveProducer()) {
      long from = System.currentTimeMillis();
      firstStart = startOfWindow(from + Workload.WRITE_PERIOD.toMillis() + windowMillis / 2);
      for (int i = 0; i < loads.size(); i++) {
        long until = firstStart + (i + 1L) * windowsPerLoad * windowMillis + windowMillis / 5;
        long nanosBefore = threads.getCurrentThreadCpuTime();
        generator.sendLive(producer, from, until, loads.get(i));
        generatorMicros[i] =
            (threads.getCurrentThreadCpuTime() - nanosBefore)
                / ((double) (until - from) * loads.get(i));
        from = until;
      }
    }
    Map<CampaignWindow, RedisCounts.Stored> stored = awaitCounts(PATIENCE);
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < loads.size(); i++) {
      List<long[]> windows =
          IntStream.range(i * windowsPerLoad, (i + 1) * windowsPerLoad)
              .mapToObj(
                  window ->
                      latencies(
                          venue.workload(),
                          stored,
                          firstStart + window * windowMillis,
                          windowMillis))
              .toList();
      steps.add(new Step(loads.get(i), windows, generatorMicros[i]));
    }
    return steps;
  }

  /** Yahoo's check: Redis must come to hold just the counts of what was sent. */
  Map<CampaignWindow, RedisCounts.Stored> awaitCounts(Duration patience) {
    return awaitCounts(patience, () -> {});
  }

  /**
   * Storm never flushes a batch whose last tuples had to wait for room, until others follow them.
   */
  private void sendStragglers() {
    try (Producer<byte[], byte[]> producer = venue.testbed().newPromptProducer()) {
      generator.sendAtOnce(producer, System.currentTimeMillis(), BACKLOG_PER_SECOND, STRAGGLERS);
    }
  }

  private Map<CampaignWindow, RedisCounts.Stored> awaitCounts(
      Duration patience, Runnable atStandstill) {
    long fewest = Long.MAX_VALUE;
    long progressNanos = System.nanoTime();
    while (true) {
      Map<CampaignWindow, RedisCounts.Stored> stored = counts.read();
      long missing = sent.missingFrom(stored);
      if (missing == 0) {
        return stored;
      }
      pipeline.requireWorking();
      if (missing < fewest) {
        fewest = missing;
        progressNanos = System.nanoTime();
      } else if (System.nanoTime() - progressNanos > patience.toNanos()) {
        throw new RunFailedException(
            "the benchmark's check failed: Redis lacks " + Counted.of(missing, "view"));
      } else if (System.nanoTime() - progressNanos > STANDSTILL.toNanos()) {
        atStandstill.run();
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** From when the window ended by each campaign's clock, to the last update of its count. */
  static long[] latencies(
      Workload workload,
      Map<CampaignWindow, RedisCounts.Stored> stored,
      long startMillis,
      long windowMillis) {
    LongStream.Builder latencies = LongStream.builder();
    for (int campaign = 0; campaign < workload.campaigns().size(); campaign++) {
      RedisCounts.Stored count =
          stored.get(new CampaignWindow(workload.campaigns().get(campaign), startMillis));
      if (count != null) {
        latencies.add(
            count.updatedMillis() - (startMillis + windowMillis - workload.leadMillis(campaign)));
      }
    }
    return latencies.build().toArray();
  }

  private long startOfWindow(long timeMillis) {
    return timeMillis - timeMillis % windowMillis;
  }
}
