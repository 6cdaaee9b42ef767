package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.Adder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Names one value within a scope. */
record SlotName(ByteKey id, String name, List<Datum> subkeys) {
  static SlotName of(String name, List<Datum> subkeys, ByteKey.Builder keys) {
    keys.clear().add(name);
    for (Datum subkey : subkeys) {
      subkey.addTo(keys);
    }
    return new SlotName(keys.build(), name, subkeys);
  }

  SlotName forStorage() {
    return new SlotName(id, name, subkeys.stream().map(Datum::forSubkey).toList());
  }

  /** Whether it is the other with more subkeys. */
  boolean continues(SlotName other) {
    return subkeys.size() > other.subkeys.size() && id.startsWith(other.id);
  }

  void writeTo(VertexValue.Builder entry, Function<Adder.Total, ByteString> wire) {
    entry.setSlot(id.toByteString());
    if (!subkeys.isEmpty()) {
      entry.setName(name);
    }
    for (Datum subkey : subkeys) {
      VertexValue.Subkey.Builder part = entry.addSubkeysBuilder().setValue(subkey.toWire(wire));
      Optional.ofNullable(subkey.field()).ifPresent(part::setField);
    }
  }
}
