package io.secstream.yahoo.internal;

import io.secstream.yahoo.internal.workload.AdEvent;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Workload;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends a pipeline events. Every generator draws the same ones, in the same order. */
final class Generator {
  private static final long SEED = 2;

  private final Workload workload;
  private final Pipeline pipeline;
  private final SentViews sent;
  private final SplittableRandom random = new SplittableRandom(SEED);

  Generator(Workload workload, Pipeline pipeline, SentViews sent) {
    this.workload = workload;
    this.pipeline = pipeline;
    this.sent = sent;
  }

  /** Sends at once what would come from a time on at a rate, and returns its size. */
  long sendAtOnce(Producer<byte[], byte[]> producer, long fromMillis, int perSecond, int events) {
    long bytes = 0;
    for (long i = 0; i < events; i++) {
      bytes += send(producer, fromMillis + i * 1000 / perSecond);
    }
    producer.flush();
    return bytes;
  }

  /**
   * Sends each event when it is due. One that is sent late keeps its time, so a stall counts
   * against the contestant.
   */
  void sendLive(
      Producer<byte[], byte[]> producer, long fromMillis, long untilMillis, int perSecond) {
    long now = 0;
    for (long i = 0, due = fromMillis;
        due < untilMillis;
        due = fromMillis + ++i * 1000 / perSecond) {
      while (due > now && due > (now = System.currentTimeMillis())) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(due - now));
      }
      send(producer, due);
    }
  }

  /** A send that fails is not awaited: it shows as a wrong count. */
  private int send(Producer<byte[], byte[]> producer, long atMillis) {
    int drawn = random.nextInt(workload.pool().size());
    AdEvent event = workload.pool().get(drawn);
    long timeMillis = atMillis + workload.leadMillis(event.campaign());
    sent.note(event, timeMillis);
    ProducerRecord<byte[], byte[]> record = pipeline.record(drawn, timeMillis);
    var unused = producer.send(record);
    return record.value().length;
  }
}
