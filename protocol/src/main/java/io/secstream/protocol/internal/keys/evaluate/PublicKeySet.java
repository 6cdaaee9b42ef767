package io.secstream.protocol.internal.keys.evaluate;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.codec.KeyEntries;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.KeyEntry;
import io.secstream.protocol.internal.wire.KeySetEntry;
import io.secstream.protocol.internal.wire.SchemeId;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** All that the cloud knows of a key set: its id, and the public keys that it adds under. */
public record PublicKeySet(long id, Map<KeyFamily, PaillierPublicKey> paillierKeys) {
  public PublicKeySet {
    paillierKeys = Map.copyOf(paillierKeys);
  }

  /** How errors and logs name a key set. */
  public static String label(long id) {
    return "key set " + HexFormat.of().toHexDigits(id);
  }

  /** This key set alone, as a record of the keys topic. */
  public byte[] toBundle() {
    KeySetEntry.Builder entry = KeySetEntry.newBuilder().setId(id);
    paillierKeys.entrySet().stream()
        .sorted(Comparator.comparing(key -> key.getKey().name()))
        .forEach(
            key ->
                entry.addKeys(
                    KeyEntry.newBuilder()
                        .setScheme(SchemeId.SCHEME_PAILLIER)
                        .setFamily(key.getKey().name())
                        .setMaterial(ByteString.copyFrom(key.getValue().toBytes()))));
    return KeyBundles.write(KeyBundle.newBuilder().setCloud(true).addKeySets(entry));
  }

  public static List<PublicKeySet> parseBundle(byte[] bytes) {
    KeyBundle bundle = KeyBundles.read(bytes);
    if (!bundle.getCloud()) {
      throw Format.KEY_BUNDLE.malformed("it was not made for the cloud");
    }
    return bundle.getKeySetsList().stream().map(PublicKeySet::fromWire).toList();
  }

  private static PublicKeySet fromWire(KeySetEntry entry) {
    return new PublicKeySet(entry.getId(), KeyEntries.read(entry, PublicKeySet::publicKey));
  }

  private static PaillierPublicKey publicKey(KeyFamily family, byte[] material) {
    if (family.scheme() != Scheme.PAILLIER) {
      throw Format.KEY_BUNDLE.malformed("the cloud must not get the " + family);
    }
    try {
      return PaillierPublicKey.parse(material);
    } catch (InvalidKeyMaterialException e) {
      throw Format.KEY_BUNDLE.malformed("its " + family + " is unusable. " + e.getMessage());
    }
  }
}
