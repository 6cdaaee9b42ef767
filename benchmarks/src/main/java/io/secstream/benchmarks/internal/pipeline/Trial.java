package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.benchmarks.internal.harness.ThreadTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Feeds one pipeline, times it and checks every result. Each object serves for one measurement. */
final class Trial {

  private final Pipeline pipeline;
  private final SumQuery query;
  private final MeterLoad load;
  private final Testbed testbed;
  private final AnswerSheet<HourlySum> answers = new AnswerSheet<>();

  /** A backlog worked off, with the processor time that each thread spent on it. */
  record Backlog(long readings, long results, long inputBytes, Duration took, ThreadTimes threads) {
    double readingsPerSecond() {
      return readings * 1e9 / took.toNanos();
    }
  }

  Trial(Pipeline pipeline, SumQuery query, MeterLoad load, Testbed testbed) {
    this.pipeline = pipeline;
    this.query = query;
    this.load = load;
    this.testbed = testbed;
  }

  /** Times a backlog of so many hours. */
  Backlog workOff(int hours) {
    try (Producer<byte[], byte[]> producer = testbed.newBacklogProducer("backlog")) {
      writeHours(producer, 0, 1);
      producer.commitTransaction();
      answers.await(pipeline);

      long inputBytes = writeHours(producer, 1, 1 + hours);
      System.gc();
      ThreadTimes before = ThreadTimes.now();
      long start = System.nanoTime();
      producer.commitTransaction();
      answers.await(pipeline);
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      return new Backlog(
          hours * load.readingsPerHour(),
          (long) hours * query.answers(load, 0).size(),
          inputBytes,
          took,
          ThreadTimes.now().since(before));
    }
  }

  /**
   * Plays so many hours at an even pace, and gives for each the time from sending its watermark to
   * having read its last result. The next hour begins only then.
   */
  List<Duration> delays(int hours, Duration perHour) {
    List<Duration> delays = new ArrayList<>();
    long minuteNanos = perHour.toNanos() / MeterLoad.MINUTES_PER_HOUR;
    try (Producer<byte[], byte[]> producer = testbed.newPromptProducer()) {
      for (int hour = 0; hour < hours; hour++) {
        answers.expect(query.answers(load, hour));
        long next = System.nanoTime();
        for (int minute = 0; minute < MeterLoad.MINUTES_PER_HOUR; minute++) {
          next += minuteNanos;
          LockSupport.parkNanos(next - System.nanoTime());
          writeMinute(producer, hour * MeterLoad.MINUTES_PER_HOUR + minute);
        }
        long start = System.nanoTime();
        closeHour(producer, hour);
        answers.await(pipeline);
        delays.add(Duration.ofNanos(System.nanoTime() - start));
      }
    }
    return delays;
  }

  /** Leaves the hours in an open transaction, and returns the size of their readings. */
  private long writeHours(Producer<byte[], byte[]> producer, int from, int to) {
    long bytes = 0;
    producer.beginTransaction();
    for (int hour = from; hour < to; hour++) {
      answers.expect(query.answers(load, hour));
      for (int minute = 0; minute < MeterLoad.MINUTES_PER_HOUR; minute++) {
        bytes += writeMinute(producer, hour * MeterLoad.MINUTES_PER_HOUR + minute);
      }
      closeHour(producer, hour);
    }
    producer.flush();
    return bytes;
  }

  /** A send that fails is not awaited: it shows as a wrong result. */
  private long writeMinute(Producer<byte[], byte[]> producer, int minute) {
    long bytes = 0;
    for (int meter = 0; meter < load.meters(); meter++) {
      ProducerRecord<byte[], byte[]> reading = pipeline.reading(meter, minute);
      bytes += reading.value().length;
      var unused = producer.send(reading);
    }
    return bytes;
  }

  private void closeHour(Producer<byte[], byte[]> producer, int hour) {
    for (var mark : pipeline.watermark(MeterLoad.hourStartMillis(hour + 1))) {
      var unused = producer.send(mark);
    }
  }
}
