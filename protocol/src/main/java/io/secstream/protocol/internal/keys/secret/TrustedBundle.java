package io.secstream.protocol.internal.keys.secret;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.KeySetEntry;
import io.secstream.protocol.internal.wire.TrustedSecrets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the trusted tier holds: every key set of an app, and the key that seals its own data.
 *
 * @param gone the ids of the key sets that were destroyed or lost
 */
public record TrustedBundle(
    SecretBytes sealingKey,
    IngressKey ingressKey,
    Pseudonyms pseudonyms,
    List<HeldKeys> keySets,
    Set<Long> gone) {
  public TrustedBundle {
    keySets = List.copyOf(keySets);
    gone = Set.copyOf(gone);
  }

  public Optional<HeldKeys> keySet(long id) {
    return keySets.stream().filter(keys -> keys.id() == id).findFirst();
  }

  public SecretBytes toBytes() {
    KeyBundle.Builder bundle =
        KeyBundle.newBuilder()
            .setTrusted(
                TrustedSecrets.newBuilder()
                    .setSealingKey(ByteString.copyFrom(sealingKey.reveal()))
                    .setIngressKey(ingressKey.toWire())
                    .setPseudonymKey(ByteString.copyFrom(pseudonyms.key().reveal()))
                    .addAllGoneKeySets(new TreeSet<>(gone)));
    keySets.forEach(keys -> bundle.addKeySets(keys.toWire()));
    return SecretBytes.copyOf(KeyBundles.write(bundle));
  }

  public static TrustedBundle parse(SecretBytes bytes) {
    KeyBundle bundle = KeyBundles.read(bytes.reveal());
    if (!bundle.hasTrusted()) {
      throw Format.KEY_BUNDLE.malformed("it was not made for the trusted tier");
    }
    if (bundle.getTrusted().getSealingKey().size() != AesGcm.KEY_BYTES) {
      throw Format.KEY_BUNDLE.malformed("its sealing key has the wrong length");
    }
    if (bundle.getTrusted().getPseudonymKey().size() != Pseudonyms.KEY_BYTES) {
      throw Format.KEY_BUNDLE.malformed("its pseudonym key has the wrong length");
    }
    if (bundle.getKeySetsList().stream().map(KeySetEntry::getId).distinct().count()
        != bundle.getKeySetsCount()) {
      throw Format.KEY_BUNDLE.malformed("two of its key sets have the same id");
    }
    return new TrustedBundle(
        SecretBytes.copyOf(bundle.getTrusted().getSealingKey().toByteArray()),
        IngressKey.fromWire(bundle.getTrusted().getIngressKey()),
        new Pseudonyms(SecretBytes.copyOf(bundle.getTrusted().getPseudonymKey().toByteArray())),
        bundle.getKeySetsList().stream().map(HeldKeys::fromWire).toList(),
        Set.copyOf(bundle.getTrusted().getGoneKeySetsList()));
  }
}
