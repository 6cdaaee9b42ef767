package io.secstream.benchmarks.internal.rotation;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.benchmarks.internal.harness.ThreadTimes;
import io.secstream.benchmarks.internal.rotation.MinuteSums.Sum;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Rotation;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.AppClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * One running app, which is fed two minutes of event time in each run.
 *
 * <p>A run begins and ends in the middle of a window. If it rotates, the key manager does so while
 * the backlog is worked off. Its retire mark thus lands behind that backlog and before the run's
 * last watermark, and flushes half a window's sums. The next run fills that window under the new
 * key set, which neither tier has used. So each run holds every step of one rotation.
 */
final class SumStream implements AutoCloseable {
  private static final int HALF_MINUTES_PER_RUN = 4;

  /**
   * What a run took.
   *
   * @param rotation from asking for it until the key manager had retired the old epoch
   */
  record Run(long readings, Duration took, Duration rotation, ThreadTimes threads) {
    double readingsPerSecond() {
      return readings * 1e9 / took.toNanos();
    }
  }

  private final Testbed testbed;
  private final Deployment deployment;
  private final Rotation groups;
  private final boolean rotates;
  private final Topic topic;
  private final Senders senders;
  private final ResultReader results;
  private final Producer<byte[], byte[]> backlog;
  private final Producer<byte[], byte[]> prompt;
  private final AnswerSheet<Sum> answers = new AnswerSheet<>();
  private final SplittableRandom choices = new SplittableRandom(0);

  /** Each name's total in the open minute, by a plain computation. */
  private final Map<String, Long> totals = new HashMap<>();

  private int halfMinute = 1;
  private int rotations;
  private long readings;
  private long watermarkMillis;
  private List<Future<RecordMetadata>> lastMarks = List.of();

  SumStream(Testbed testbed, Site site, int groupCount, boolean rotates) {
    String name = (rotates ? "rotating-" : "steady-") + groupCount;
    this.testbed = testbed;
    this.rotates = rotates;
    groups = new Rotation(groupCount, 0);
    deployment = Deployment.register(MinuteSums.named(name), site, AppClock.FILES, groups.groups());
    topic = deployment.plan().contract(MinuteSums.STREAM).topic();
    testbed.freePromptly(topic.name());
    deployment.start();
    senders = new Senders(deployment, groups);
    results = deployment.results();
    backlog = testbed.newBacklogProducer(name);
    prompt = testbed.newPromptProducer();
  }

  /**
   * Writes the next run's backlog, of about so many readings. It stays in an open transaction, and
   * lacks its last watermark.
   */
  void prepare(int wantedReadings) {
    lastMarks.forEach(testbed::deleteBefore);
    if (rotations > 0) {
      senders.encryptUnderActiveEpoch(groups.group(rotations - 1));
    }
    int rounds = Math.max(1, wantedReadings / HALF_MINUTES_PER_RUN / Senders.DEVICES);
    readings = (long) rounds * HALF_MINUTES_PER_RUN * Senders.DEVICES;
    writeBacklog(rounds);
  }

  /** Times the backlog that was prepared, until its last result has been checked. */
  Run run() {

    ThreadTimes before = ThreadTimes.now();
    long start = System.nanoTime();
    backlog.commitTransaction();
    Duration rotation = rotates ? rotate() : Duration.ZERO;
    lastMarks = sendWatermark(prompt);
    answers.await((wait, sums) -> results.poll(wait, result -> sums.accept(Sum.of(result))));
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    ThreadTimes threads = ThreadTimes.now().since(before);

    requireKeySetsMet();
    if (rotates) {
      rotations++;
    }
    return new Run(readings, took, rotation, threads);
  }

  @Override
  public void close() {
    try (results;
        backlog;
        prompt) {
      deployment.stop();
    }
  }

  private Duration rotate() {
    long start = System.nanoTime();
    deployment.rotate(groups.group(rotations));
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private void writeBacklog(int rounds) {
    backlog.beginTransaction();
    for (int left = HALF_MINUTES_PER_RUN; left > 0; left--, halfMinute++) {
      int minute = halfMinute / 2;
      writeReadings(minute, rounds);
      if (halfMinute % 2 == 1) {
        expectTotals(minute);
      } else {
        watermarkMillis = MinuteSums.startMillis(minute);
        if (left > 1) {
          sendWatermark(backlog);
        }
      }
    }
    backlog.flush();
  }

  /** A send that fails is not awaited: it shows as a wrong result. */
  private void writeReadings(int minute, int rounds) {
    long[] sent = new long[Senders.DEVICES];
    for (int round = 0; round < rounds; round++) {
      for (int device = 0; device < Senders.DEVICES; device++) {
        int choice = choices.nextInt(Senders.VALUES_PER_DEVICE);
        sent[device] += Senders.valueOf(device, choice);
        var unused = backlog.send(senders.next(device, choice, minute));
      }
    }
    for (int device = 0; device < Senders.DEVICES; device++) {
      totals.merge(Senders.nameOf(device), sent[device], Long::sum);
    }
  }

  private void expectTotals(int minute) {
    long start = MinuteSums.startMillis(minute);
    answers.expect(
        totals.entrySet().stream()
            .map(total -> new Sum(start, total.getKey(), total.getValue()))
            .toList());
    totals.clear();
  }

  private List<Future<RecordMetadata>> sendWatermark(Producer<byte[], byte[]> producer) {
    return StreamRecords.watermark(topic, deployment.ingressKey(), watermarkMillis).stream()
        .map(producer::send)
        .toList();
  }

  /** The cloud's own count shows that the readings really were under the new key sets. */
  private void requireKeySetsMet() {
    results.readUntil(
        () -> results.watermarkMillis() >= watermarkMillis,
        result -> answers.check(Sum.of(result)));
    int met = results.tally().getKeySetsCount();
    int made = groups.groupCount() + rotations;
    if (met != made) {
      throw new RunFailedException(
          "the benchmark's stream met %d key sets, not %d".formatted(met, made));
    }
  }
}
