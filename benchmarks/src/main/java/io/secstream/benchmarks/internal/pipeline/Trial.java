package io.secstream.benchmarks.internal.pipeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Feeds one pipeline, times it and checks every result. Each object serves for one measurement. */
final class Trial {
  /** The most that a broker allows by default. */
  private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(15);

  private final Pipeline pipeline;
  private final SumQuery query;
  private final MeterLoad load;
  private final String servers;
  private final AnswerSheet answers = new AnswerSheet();

  /** A backlog worked off, with the processor time that each thread spent on it. */
  record Backlog(long readings, long results, long inputBytes, Duration took, ThreadTimes threads) {
    double readingsPerSecond() {
      return readings * 1e9 / took.toNanos();
    }
  }

  Trial(Pipeline pipeline, SumQuery query, MeterLoad load, String servers) {
    this.pipeline = pipeline;
    this.query = query;
    this.load = load;
    this.servers = servers;
  }

  /**
   * Times a backlog of so many hours. It is written in one transaction, so that all of it appears
   * at once before topologies that are already running, and writing it costs them nothing.
   */
  Backlog workOff(int hours) {
    Map<String, Object> settings =
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
            "backlog",
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
            Math.toIntExact(LONGEST_TRANSACTION.toMillis()));
    try (Producer<byte[], byte[]> producer = newProducer(settings)) {
      producer.initTransactions();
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
    try (Producer<byte[], byte[]> producer =
        newProducer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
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

  private Producer<byte[], byte[]> newProducer(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>(own);
    settings.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
