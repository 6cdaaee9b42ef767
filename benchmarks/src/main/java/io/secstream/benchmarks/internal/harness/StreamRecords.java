package io.secstream.benchmarks.internal.harness;

import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The records of a stream, for benchmarks that write them with producers of their own. */
public final class StreamRecords {
  private StreamRecords() {}

  public static EncryptedReading readingIn(Outgoing sent) {
    return Format.ENVELOPE
        .parse(sent.envelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
        .getReading();
  }

  public static ProducerRecord<byte[], byte[]> of(Outgoing sent) {
    return new ProducerRecord<>(
        sent.topic(), sent.partition(), null, sent.envelope().toByteArray());
  }

  /** A record for each partition, in their order. */
  public static List<ProducerRecord<byte[], byte[]>> watermark(
      Topic topic, IngressKey key, long epochMillis) {
    return Outgoing.everyPartition(topic, key, Envelopes.watermark(epochMillis)).stream()
        .map(StreamRecords::of)
        .toList();
  }
}
