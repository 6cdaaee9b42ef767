package io.secstream.protocol.internal.keys.secret;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.KeyEntries;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.wire.KeySetEntry;
import java.util.Map;

/** The keys of one key set that a device or the trusted tier holds; see key_bundle.proto. */
public record HeldKeys(long id, String group, int epoch, Map<KeyFamily, SecretBytes> material) {
  public HeldKeys {
    material = Map.copyOf(material);
  }

  public SecretBytes get(KeyFamily family) {
    SecretBytes key = material.get(family);
    if (key == null) {
      throw new FormatException(this + " has no " + family + "; it was made for another plan");
    }
    return key;
  }

  @Override
  public String toString() {
    return PublicKeySet.label(id);
  }

  KeySetEntry toWire() {
    KeySetEntry.Builder entry = KeySetEntry.newBuilder().setId(id).setGroup(group).setEpoch(epoch);
    KeyEntries.write(material, SecretBytes::reveal, entry);
    return entry.build();
  }

  static HeldKeys fromWire(KeySetEntry entry) {
    Map<KeyFamily, SecretBytes> material =
        KeyEntries.read(entry, (family, bytes) -> SecretBytes.copyOf(bytes));
    return new HeldKeys(entry.getId(), entry.getGroup(), entry.getEpoch(), material);
  }
}
