package io.secstream.protocol.internal.keys.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.EncryptedReadingOrBuilder;
import io.secstream.protocol.internal.wire.KeyBundle;
import java.util.Arrays;
import java.util.List;

/**
 * The root of all keys that tag an app's records; see envelope.proto. Whoever has it can write as
 * any device and can write marks, so no device gets it. It decrypts nothing.
 */
public record IngressKey(TagKey root) {
  public static IngressKey fromWire(ByteString bytes) {
    return new IngressKey(TagKey.fromWire(bytes));
  }

  /** Reads what {@link #toBundle} wrote. */
  public static IngressKey parseBundle(byte[] bytes) {
    KeyBundle bundle = KeyBundles.read(bytes);
    if (!bundle.hasIngressKey()) {
      throw Format.KEY_BUNDLE.malformed("it was not made for checking records");
    }
    return fromWire(bundle.getIngressKey());
  }

  /** As a record of the keys topic. */
  public byte[] toBundle() {
    return KeyBundles.write(KeyBundle.newBuilder().setIngressKey(toWire()));
  }

  public ByteString toWire() {
    return root.toWire();
  }

  public TagKey forMarks(Topic topic) {
    return derive("marks/" + topic.name());
  }

  /** What the keys of the topic's senders are derived from. */
  public TagKey forSenders(Topic topic) {
    return derive("senders/" + topic.name());
  }

  /** {@code names} has what the sender must put into the {@link SenderId#nameColumns}. */
  public TagKey forSender(
      DeviceContract contract, long keySet, ByteString pseudonym, List<byte[]> names) {
    SenderId sender = new SenderId();
    sender.start(contract.plaintext() ? Envelopes.NO_KEY_SET : keySet, pseudonym.toByteArray(), 0);
    names.forEach(name -> sender.addName(name, 0, name.length));
    return forSenders(contract.topic()).derive(sender.buffer(), sender.length());
  }

  /** The key of whoever the reading claims to be from, with which it can be tagged anew. */
  public TagKey forSenderOf(DeviceContract contract, EncryptedReadingOrBuilder reading) {
    return forSender(
        contract,
        reading.getKeySet(),
        reading.getDevice(),
        Arrays.stream(SenderId.nameColumns(contract))
            .mapToObj(place -> reading.getColumns(place).toByteArray())
            .toList());
  }

  private TagKey derive(String purpose) {
    byte[] context = purpose.getBytes(UTF_8);
    return root.derive(context, context.length);
  }
}
