package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A running query between two Kafka topics. Closing it stops its topologies. */
interface Pipeline extends AnswerSheet.Source<Sum>, AutoCloseable {
  int PARTITIONS = 2;

  /** The meter's next reading. Threads may ask at once, each for meters of its own. */
  ProducerRecord<byte[], byte[]> reading(int meter, long timeMillis, int level);

  /** A record for each partition, which says that all readings before this time have been sent. */
  List<ProducerRecord<byte[], byte[]>> watermark(long epochMillis);

  @Override
  void close();
}
