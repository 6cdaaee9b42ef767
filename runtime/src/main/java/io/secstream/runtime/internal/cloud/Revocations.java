package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.Readmission;
import io.secstream.protocol.internal.wire.Revocation;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The devices of one partition that have been cut off, and what is still barred to those
 * readmitted.
 */
final class Revocations {
  private final Map<ByteKey, Revocation> byDevice = new HashMap<>();
  private final Set<ByteKey> changed = new HashSet<>();
  private final ByteKey.Builder keys = new ByteKey.Builder();

  boolean bars(EnvelopeView reading) {
    if (byDevice.isEmpty()) {
      return false;
    }
    Revocation entry = byDevice.get(reading.addDevice(keys.clear()).probe());
    return entry != null
        && (!entry.getReadmitted() || entry.getBarredKeySetsList().contains(reading.keySet()));
  }

  void cut(ByteString device) {
    change(device, /* readmitted= */ false, List.of());
  }

  void readmit(Readmission readmission) {
    change(readmission.getDevice(), /* readmitted= */ true, readmission.getBarredKeySetsList());
  }

  void drain(StateWriter state) {
    for (ByteKey device : changed) {
      state.put(
          keys.clear().add("cut").add(device).build(),
          StateEntry.newBuilder().setCut(requireNonNull(byDevice.get(device))));
    }
    changed.clear();
  }

  void restore(Revocation entry) {
    byDevice.put(keyOf(entry.getDevice()), entry);
  }

  /** What was barred once stays barred. */
  private void change(ByteString device, boolean readmitted, List<Long> moreBarred) {
    ByteKey key = keyOf(device);
    Set<Long> barred = new TreeSet<>(moreBarred);
    barred.addAll(
        byDevice.getOrDefault(key, Revocation.getDefaultInstance()).getBarredKeySetsList());
    byDevice.put(
        key,
        Revocation.newBuilder()
            .setDevice(device)
            .setReadmitted(readmitted)
            .addAllBarredKeySets(barred)
            .build());
    changed.add(key);
  }

  private ByteKey keyOf(ByteString device) {
    return keys.clear().add(device).build();
  }
}
