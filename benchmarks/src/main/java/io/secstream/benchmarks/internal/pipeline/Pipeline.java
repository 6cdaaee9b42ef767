package io.secstream.benchmarks.internal.pipeline;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A running query between two Kafka topics. Closing it stops its topologies. */
interface Pipeline extends AutoCloseable {
  int PARTITIONS = 2;

  ProducerRecord<byte[], byte[]> reading(int meter, int minute);

  /** A record for each partition, which says that all readings before this time have been sent. */
  List<ProducerRecord<byte[], byte[]>> watermark(long epochMillis);

  /** Hands on the results that come within the wait. */
  void poll(Duration wait, Consumer<HourlySum> results);

  @Override
  void close();
}
