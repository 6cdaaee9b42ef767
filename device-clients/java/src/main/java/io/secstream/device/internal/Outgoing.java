package io.secstream.device.internal;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Topic;
import java.util.List;
import java.util.stream.IntStream;

/** An envelope and where it goes. A retry sends these same bytes. */
public record Outgoing(String topic, int partition, ByteString envelope) {
  /** The same mark for every partition of a topic. */
  public static List<Outgoing> everyPartition(Topic topic, IngressKey key, byte[] mark) {
    ByteString envelope = ByteString.copyFrom(key.forMarks(topic).tag(mark));
    return IntStream.range(0, topic.partitions())
        .mapToObj(partition -> new Outgoing(topic.name(), partition, envelope))
        .toList();
  }
}
