package io.secstream.protocol.internal.codec;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.wire.KeyEntry;
import io.secstream.protocol.internal.wire.KeySetEntry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads and writes the keys of one key set, whoever holds it. */
public final class KeyEntries {
  private KeyEntries() {}

  /** Adds each family's key, in a fixed order. */
  public static <K> void write(
      Map<KeyFamily, K> keys, Function<K, byte[]> material, KeySetEntry.Builder keySet) {
    keys.entrySet().stream()
        .sorted(Comparator.comparing(key -> key.getKey().toString()))
        .forEach(
            key ->
                keySet.addKeys(
                    KeyEntry.newBuilder()
                        .setScheme(Contracts.toWire(key.getKey().scheme()))
                        .setFamily(key.getKey().name())
                        .setMaterial(ByteString.copyFrom(material.apply(key.getValue())))));
  }

  /** Each family's key, as {@code parser} makes it from the material. */
  public static <K> Map<KeyFamily, K> read(
      KeySetEntry keySet, BiFunction<KeyFamily, byte[], K> parser) {
    if (keySet.getId() == Envelopes.NO_KEY_SET) {
      throw Format.KEY_BUNDLE.malformed("a key set has no id");
    }
    Map<KeyFamily, K> keys = new HashMap<>();
    for (KeyEntry key : keySet.getKeysList()) {
      KeyFamily family = new KeyFamily(Contracts.fromWire(key.getScheme()), key.getFamily());
      if (keys.put(family, parser.apply(family, key.getMaterial().toByteArray())) != null) {
        throw Format.KEY_BUNDLE.malformed("a key set has the " + family + " twice");
      }
    }
    return keys;
  }
}
