package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import io.secstream.benchmarks.internal.harness.Effort;
import io.secstream.benchmarks.internal.harness.Testbed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Feeds one pipeline, times it and checks every result. Each object serves for one measurement. */
final class Trial {
  private static final long WATERMARK_MILLIS = 10_000;

  private static final Duration BETWEEN_LAST_WATERMARKS = Duration.ofMillis(500);

  /** For a result that should not come. */
  private static final Duration SURPLUS_WAIT = Duration.ofMillis(100);

  /** Writing a backlog is not timed, but takes longer than working it off. */
  private static final int WRITERS = 2;

  /** Readings of a window of 60 s, from meters that report each second. */
  static final int SHORT_ROUND_TICKS = 60;

  private final Pipeline pipeline;
  private final MeterQuery query;
  private final MeterLoad load;
  private final Testbed testbed;
  private final AnswerSheet<Sum> answers = new AnswerSheet<>();

  /** A backlog worked off. */
  record Backlog(long readings, long inputBytes, Effort effort) {}

  Trial(Pipeline pipeline, MeterQuery query, MeterLoad load, Testbed testbed) {
    this.pipeline = pipeline;
    this.query = query;
    this.load = load;
    this.testbed = testbed;
  }

  /**
   * Times a backlog of at least so many readings, once a tenth of it has warmed this deployment.
   */
  Backlog workOff(int readings) {
    int ticks = load.ticksFor(readings);
    try (Producer<byte[], byte[]> producer = testbed.newBacklogProducer("backlog");
        Producer<byte[], byte[]> prompt = testbed.newPromptProducer()) {
      writeRound(producer, 0, Math.max(1, ticks / 10));
      producer.commitTransaction();
      awaitBacklog(prompt, 0);
      long inputBytes = writeRound(producer, 1, ticks);
      System.gc();
      Effort effort =
          Effort.of(
              () -> {
                producer.commitTransaction();
                awaitBacklog(prompt, 1);
              });
      pipeline.poll(SURPLUS_WAIT, answers::check);
      return new Backlog((long) ticks * load.meters(), inputBytes, effort);
    }
  }

  /**
   * Plays so many short rounds at an even pace, and gives for each the time from sending its
   * watermark to having read its last result. The next round begins only then.
   */
  List<Duration> delays(int rounds, Duration perRound) {
    List<Duration> delays = new ArrayList<>();
    try (Producer<byte[], byte[]> producer = testbed.newPromptProducer()) {
      for (int round = 0; round < rounds; round++) {
        answers.expect(query.answers(load, round, SHORT_ROUND_TICKS));
        long next = System.nanoTime();
        for (int tick = 0; tick < SHORT_ROUND_TICKS; tick++) {
          next += perRound.toNanos() / SHORT_ROUND_TICKS;
          LockSupport.parkNanos(next - System.nanoTime());
          for (int writer = 0; writer < WRITERS; writer++) {
            writeTicks(producer, round, tick, tick + 1, writer);
          }
        }
        long start = System.nanoTime();
        writeWatermark(producer, MeterLoad.startMillis(round + 1));
        answers.await(pipeline);
        delays.add(Duration.ofNanos(System.nanoTime() - start));
      }
    }
    return delays;
  }

  /**
   * Repeats the round's last watermark meanwhile, as a live stream would. Storm never flushes a
   * batch whose last tuples had to wait for room, until another tuple follows them.
   */
  private void awaitBacklog(Producer<byte[], byte[]> producer, int round) {
    AtomicLong lastMarkNanos = new AtomicLong(System.nanoTime());
    answers.await(
        (wait, results) -> {
          if (System.nanoTime() - lastMarkNanos.get() > BETWEEN_LAST_WATERMARKS.toNanos()) {
            writeWatermark(producer, MeterLoad.startMillis(round + 1));
            lastMarkNanos.set(System.nanoTime());
          }
          pipeline.poll(wait, results);
        });
    producer.flush();
  }

  /** Leaves the round in an open transaction, and returns the size of its readings. */
  private long writeRound(Producer<byte[], byte[]> producer, int round, int ticks) {
    long bytes = 0;
    answers.expect(query.answers(load, round, ticks));
    producer.beginTransaction();
    int step = (int) Math.max(1, WATERMARK_MILLIS / load.tick().toMillis());
    for (int tick = 0; tick < ticks; tick += step) {
      int from = tick;
      writeWatermark(producer, load.timeMillis(round, from));
      bytes +=
          IntStream.range(0, WRITERS)
              .parallel()
              .mapToLong(
                  writer -> writeTicks(producer, round, from, Math.min(ticks, from + step), writer))
              .sum();
    }
    writeWatermark(producer, MeterLoad.startMillis(round + 1));
    producer.flush();
    return bytes;
  }

  /** Of one writer's meters. A send that fails is not awaited: it shows as a wrong result. */
  private long writeTicks(
      Producer<byte[], byte[]> producer, int round, int from, int to, int writer) {
    long bytes = 0;
    for (int tick = from; tick < to; tick++) {
      long timeMillis = load.timeMillis(round, tick);
      for (int meter = writer; meter < load.meters(); meter += WRITERS) {
        ProducerRecord<byte[], byte[]> reading =
            pipeline.reading(meter, timeMillis, MeterLoad.level(meter, tick));
        bytes += reading.value().length;
        var unused = producer.send(reading);
      }
    }
    return bytes;
  }

  private void writeWatermark(Producer<byte[], byte[]> producer, long epochMillis) {
    for (var mark : pipeline.watermark(epochMillis)) {
      var unused = producer.send(mark);
    }
  }
}
