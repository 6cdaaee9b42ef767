package io.secstream.device.internal;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A reading that has its place in the sequence, and lacks only its public-key columns. */
public final class Draft {
  private record Blank(Draft draft, int column, PublicKeyCipher cipher, BigInteger packed) {}

  private final String topic;
  private final int partition;
  private final TagKey tagKey;
  private final EncryptedReading.Builder reading;
  private final List<Blank> blanks = new ArrayList<>(1);

  Draft(String topic, int partition, TagKey tagKey, EncryptedReading.Builder reading) {
    this.tagKey = tagKey;
    this.topic = topic;
    this.partition = partition;
    this.reading = reading;
  }

  /**
   * Finishes drafts of any devices, in their order. The kernel works on many values side by side,
   * so a long list costs much less for each reading than a short one.
   */
  public static List<Outgoing> encrypt(List<Draft> drafts) {
    Map<PublicKeyCipher, List<Blank>> byKey =
        drafts.stream()
            .flatMap(draft -> draft.blanks.stream())
            .collect(Collectors.groupingBy(Blank::cipher));
    byKey.forEach(Draft::fill);
    return drafts.stream().map(Draft::toOutgoing).toList();
  }

  void addColumn(byte[] bytes) {
    reading.addColumns(UnsafeByteOperations.unsafeWrap(bytes));
  }

  void addBlank(PublicKeyCipher cipher, BigInteger packed) {
    blanks.add(new Blank(this, reading.getColumnsCount(), cipher, packed));
    reading.addColumns(ByteString.EMPTY);
  }

  private static void fill(PublicKeyCipher cipher, List<Blank> blanks) {
    List<byte[]> ciphertexts = cipher.encrypt(blanks.stream().map(Blank::packed).toList());
    for (int i = 0; i < blanks.size(); i++) {
      Blank blank = blanks.get(i);
      blank
          .draft()
          .reading
          .setColumns(blank.column(), UnsafeByteOperations.unsafeWrap(ciphertexts.get(i)));
    }
  }

  private Outgoing toOutgoing() {
    return new Outgoing(
        topic, partition, UnsafeByteOperations.unsafeWrap(tagKey.tag(Envelopes.reading(reading))));
  }
}
