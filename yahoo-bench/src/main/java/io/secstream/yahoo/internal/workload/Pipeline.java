package io.secstream.yahoo.internal.workload;

import org.apache.kafka.clients.producer.ProducerRecord;

/** A running contestant, from its topic to its counts in Redis. */
public interface Pipeline extends AutoCloseable {
  int PARTITIONS = 2;

  /** The record for the event at this place in {@link Workload#pool}. */
  ProducerRecord<byte[], byte[]> record(int event, long timeMillis);

  /** Throws if it is known to have failed. */
  default void requireWorking() {}

  @Override
  void close();
}
