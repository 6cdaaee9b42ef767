package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.Adder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Names one value within a scope.
 *
 * @param subkeys none unless {@code id} would be another under another key set
 */
record SlotName(ByteKey id, String name, List<Datum> subkeys) {
  static SlotName of(String name, List<Datum> subkeys, boolean mayMove, ByteKey.Builder keys) {
    keys.clear().add(name);
    boolean secret = false;
    for (Datum subkey : subkeys) {
      subkey.addTo(keys);
      secret |= subkey.isSecret();
    }
    return new SlotName(
        keys.build(),
        name,
        mayMove && secret ? subkeys.stream().map(Datum::forOutput).toList() : List.of());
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
